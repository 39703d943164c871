import { t } from "../i18n";
import type { Answer, Field } from "../model";
import { firstPress } from "../ui/firstPress";
import { answerName } from "./wording";

/** One press answers. The first option is the one to suggest. */
export function Decision({ field, onAnswer }: { field: Field; onAnswer(answer: Answer): void }) {
  const notes = new Set(field.options.map((option) => option.description).filter(Boolean));
  return (
    <>
      <div class="buttons" role="group" aria-label={field.label}>
        {field.options.map(({ value, label, description }, index) => (
          <button
            type="button"
            class={index ? "button" : "button primary"}
            title={description}
            onClick={firstPress(() => onAnswer({ [field.id]: value }))}
          >
            {answerName(value, label)}
          </button>
        ))}
      </div>
      {[...notes].map((note) => (
        <small>
          {field.id === "decision"
            ? t("Allowing for longer saves this rule: {rules}", { rules: note })
            : note}
        </small>
      ))}
    </>
  );
}
