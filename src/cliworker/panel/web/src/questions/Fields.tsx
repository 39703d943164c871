import { useState } from "preact/hooks";
import { t } from "../i18n";
import type { Answer, Field } from "../model";
import { Choices } from "./Choices";

export function Fields({
  fields,
  onAnswer,
}: {
  fields: Field[];
  onAnswer(answer: Answer | null): void;
}) {
  const [answer, setAnswer] = useState<Answer>(() =>
    Object.fromEntries(fields.map((field) => [field.id, field.options[0]?.value ?? ""])),
  );
  function submit(event: Event) {
    event.preventDefault();
    onAnswer(answer);
  }
  return (
    <form class="stack" onSubmit={submit}>
      {fields.map((field) => (
        <Choices
          field={field}
          value={answer[field.id]!}
          onChange={(value) => setAnswer({ ...answer, [field.id]: value })}
        />
      ))}
      <div class="buttons">
        <button class="button primary" disabled={Object.values(answer).includes("")}>
          {t("Answer")}
        </button>
        <button type="button" class="button" onClick={() => onAnswer(null)}>
          {t("Dismiss")}
        </button>
      </div>
    </form>
  );
}
