import { Progress } from "../conversation/Progress";
import { Verdict } from "../conversation/Verdict";
import { t } from "../i18n";
import { Markdown } from "../markdown/Markdown";
import { isActive, type Question, type Result, type Worker } from "../model";
import { WorkerFacts } from "../overview/WorkerFacts";
import { usePanel, type Tab } from "../panel";
import { QuestionCard } from "../questions/QuestionCard";
import { CopyWork } from "./CopyWork";
import { hasCopy } from "./useDiff";

const REPLY_CHARS = 4000;

interface Props {
  worker: Worker;
  title: string;
  result: Result | undefined;
  questions: Question[];
}

export function Entrant({ worker, title, result, questions }: Props) {
  const { show } = usePanel();
  const open = (tab: Tab) => show({ page: "worker", worker, tab });
  const ended = result && !isActive(result.state);
  const reply = result?.reply ?? "";
  return (
    <section class="entrant stack" aria-label={worker.name}>
      <div>
        <div class="toolbar">
          <h3>{title}</h3>
          <button type="button" class="link" onClick={() => open("conversation")}>
            {t("Open")}
          </button>
        </div>
        <div class="meta">
          <WorkerFacts worker={worker} />
        </div>
      </div>
      {ended ? (
        <Verdict result={result} onChanges={() => open("changes")} />
      ) : (
        result && <Progress run={{ ...result, prompt: null }} />
      )}
      {questions.map((question) => (
        <QuestionCard key={question.id} question={question} />
      ))}
      {reply && (
        <Markdown text={reply.length > REPLY_CHARS ? `${reply.slice(0, REPLY_CHARS)}…` : reply} />
      )}
      {ended &&
        (hasCopy(worker) ? (
          <CopyWork worker={worker} />
        ) : (
          <p class="aside">{t("Its copy was discarded.")}</p>
        ))}
    </section>
  );
}
