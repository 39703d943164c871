import type { Question } from "../model";
import { QuestionForm } from "./QuestionForm";

export function QuestionCard({ question }: { question: Question }) {
  return (
    <section class="question" aria-label={question.title}>
      <div role="alert">
        <h3>{question.title}</h3>
      </div>
      <QuestionForm question={question} />
    </section>
  );
}
