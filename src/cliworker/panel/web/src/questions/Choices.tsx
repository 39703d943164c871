import { useState } from "preact/hooks";
import { t } from "../i18n";
import type { Field } from "../model";

export function Choices({
  field,
  value,
  onChange,
}: {
  field: Field;
  value: string;
  onChange(value: string): void;
}) {
  const [typed, setTyped] = useState("");
  function choose(chosen: string, text = "") {
    setTyped(text);
    onChange(chosen);
  }
  return (
    <fieldset class="choices">
      <legend>{field.label}</legend>
      {field.options.map((option) => (
        <label>
          <input
            type="radio"
            name={field.id}
            checked={!typed && option.value === value}
            onChange={() => choose(option.value)}
          />
          <span>
            {option.label} <small>{option.description}</small>
          </span>
        </label>
      ))}
      {field.takes_text && (
        <input
          type="text"
          aria-label={t("Your own answer")}
          placeholder={t("Your own answer")}
          value={typed}
          onInput={({ currentTarget }) => choose(currentTarget.value, currentTarget.value)}
        />
      )}
    </fieldset>
  );
}
