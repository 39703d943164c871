import { useAction } from "../hooks/useAction";
import type { Answer, Question } from "../model";
import { usePanel } from "../panel";
import { DiffText } from "../changes/DiffText";
import { Output } from "../ui/Output";
import { Problem } from "../ui/Problem";
import { Decision } from "./Decision";
import { Fields } from "./Fields";

interface Props {
  question: Question;
  onAnswer?(answer: Answer | null): void;
}

export function QuestionForm({ question: { id, kind, detail, fields }, onAnswer }: Props) {
  const { gateway } = usePanel();
  const action = useAction();
  const send = (answer: Answer | null) =>
    action.run(async () => {
      await gateway.call("questions.answer", { id, answer });
      onAnswer?.(answer);
    });
  const [only] = fields;
  const isDecision = only && fields.length === 1 && (kind === "approval" || kind === "consent");
  return (
    <div class="stack">
      {/^(@@|\+\+\+) /m.test(detail) ? (
        <DiffText text={detail} exact />
      ) : (
        detail && <Output text={detail} />
      )}
      {isDecision && !only.takes_text ? (
        <Decision field={only} onAnswer={send} />
      ) : (
        <Fields fields={fields} onAnswer={send} />
      )}
      <Problem error={action.error} />
    </div>
  );
}
