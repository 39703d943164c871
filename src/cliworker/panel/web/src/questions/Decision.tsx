import { t, type Text } from "../i18n";
import type { Answer, Field } from "../model";

const LABELS = new Map<string, Text>([
  ["once", "Allow once"],
  ["worker", "Allow for this worker"],
  ["project", "Always allow in this project"],
  ["deny", "Deny"],
  ["yes", "Yes"],
  ["no", "No"],
]);

/** The answers to approvals and consents are ours, so they can be shown in the person's language. */
export function answerName(value: string, otherwise = value): string {
  const known = LABELS.get(value);
  return known ? t(known) : otherwise;
}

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
            onClick={() => onAnswer({ [field.id]: value })}
          >
            {answerName(value, label)}
          </button>
        ))}
      </div>
      {[...notes].map((note) => (
        <small>
          {field.id === "decision"
            ? t("A lasting allowance saves: {rules}", { rules: note })
            : note}
        </small>
      ))}
    </>
  );
}
