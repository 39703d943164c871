import { useMemo } from "preact/hooks";
import { FollowUp } from "../composer/FollowUp";
import { t } from "../i18n";
import type { Worker } from "../model";
import { QuestionCard } from "../questions/QuestionCard";
import { Loaded } from "../ui/Loaded";
import { Problem } from "../ui/Problem";
import { Progress } from "./Progress";
import { Transcript } from "./Transcript";
import { useConversation } from "./useConversation";

interface Props {
  worker: Worker;
  steering: boolean;
  onChanges(run: number): void;
}

export function Conversation({ worker, steering, onChanges }: Props) {
  const { opening, link, active, questions } = useConversation(worker);
  const busy = active.length > 0;
  // Output streams in many times a second, and none of it concerns the composer.
  const composer = useMemo(
    () => <FollowUp worker={worker} busy={busy} steering={steering} />,
    [worker, busy, steering],
  );
  return (
    <>
      <Loaded from={opening}>
        {(history) => (
          <Transcript history={history} onChanges={onChanges}>
            {!worker.run && <p class="aside">{t("Nothing has been sent to this worker yet.")}</p>}
            {active.map((run) => (
              <Progress key={run.run} run={run} />
            ))}
          </Transcript>
        )}
      </Loaded>
      <div class="column dock">
        <Problem {...link} />
        <div class="questions">
          {questions.map((question) => (
            <QuestionCard key={question.id} question={question} />
          ))}
        </div>
        {worker.removed ? (
          <p class="aside">{t("This worker is in the trash. Restore it to go on.")}</p>
        ) : (
          composer
        )}
      </div>
    </>
  );
}
