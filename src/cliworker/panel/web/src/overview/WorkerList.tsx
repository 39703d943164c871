import { useCell } from "../cell";
import { t } from "../i18n";
import type { Overview } from "../model";
import { usePanel } from "../panel";
import { QuestionCard } from "../questions/QuestionCard";
import { Fold } from "../ui/Fold";
import { groupsOf } from "./groups";
import { NoWorkers } from "./NoWorkers";
import { PAGE, type Listing } from "./useOverview";
import { WorkerRow } from "./WorkerRow";

type Props = Pick<Listing, "query" | "refine"> & { overview: Overview; opened?: number };

export function WorkerList({ overview, query, refine, opened }: Props) {
  const inDialog = useCell(usePanel().gateway.asking).map(({ question }) => question.id);
  // A worker's own questions are in its conversation, where what led up to them can be read.
  const questions = overview.questions.filter(
    (each) => !each.worker && !inDialog.includes(each.id),
  );
  return (
    <div class="worker-list">
      {questions.map((question) => (
        <QuestionCard key={question.id} question={question} />
      ))}
      {groupsOf(overview).map(({ key, title, workers }) => (
        <Fold
          key={key}
          class="group"
          open
          summary={
            <>
              {title} <span class="count">{workers.length}</span>
            </>
          }
        >
          <ul aria-label={title}>
            {workers.map((worker) => (
              <WorkerRow key={worker.id} worker={worker} current={worker.id === opened} />
            ))}
          </ul>
        </Fold>
      ))}
      {overview.more && (
        <button
          type="button"
          class="button more"
          onClick={() => refine({ limit: query.limit + PAGE })}
        >
          {t("Show more")}
        </button>
      )}
      {overview.workers.length === 0 && <NoWorkers query={query} refine={refine} />}
    </div>
  );
}
