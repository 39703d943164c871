import type { Question } from "../model";
import { QuestionForm } from "./QuestionForm";
import { questionTitle } from "./wording";

export function QuestionCard({ question }: { question: Question }) {
  const title = questionTitle(question.title);
  return (
    <section class="question" aria-label={title}>
      <div role="alert">
        <h3>{title}</h3>
      </div>
      <QuestionForm question={question} />
    </section>
  );
}
