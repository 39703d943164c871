import { useEffect } from "preact/hooks";
import { useCell } from "../cell";
import type { Answer, Question } from "../model";
import { usePanel } from "../panel";
import { Dialog } from "../ui/Dialog";
import { QuestionForm } from "./QuestionForm";

/** A question that one of the panel's own calls has raised. `open` are those still unanswered. */
export function QuestionDialog({ open }: { open: Question[] }) {
  const { gateway } = usePanel();
  const [asking] = useCell(gateway.asking);
  const listed = open.some((each) => each.id === asking?.question.id);
  useEffect(() => {
    if (!asking) return;
    // Once it has left the list, it was answered elsewhere, and the repeated call finds out how.
    if (asking.wasListed && !listed) asking.settle(true);
    asking.wasListed ||= listed;
  }, [asking, listed]);
  if (!asking) return null;

  const { question, settle } = asking;
  const answered = (answer: Answer | null) => settle(answer !== null && answer.consent !== "no");
  function cancel() {
    settle(false);
    // If this is lost, the question is left in the list, where it can be dismissed.
    gateway.call("questions.answer", { id: question.id, answer: null }).catch(() => {});
  }
  return (
    <Dialog key={question.id} title={question.title} onClose={cancel}>
      <QuestionForm question={question} onAnswer={answered} />
    </Dialog>
  );
}
