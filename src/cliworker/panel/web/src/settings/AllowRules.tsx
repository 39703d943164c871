import { useLayoutEffect, useState } from "preact/hooks";
import { t } from "../i18n";
import { IconButton } from "../ui/IconButton";
import { TextField } from "../ui/TextField";

export function AllowRules({
  rules,
  onChange,
}: {
  rules: string[];
  onChange(change: (rules: string[]) => string[]): void;
}) {
  const [typed, setTyped] = useState("");
  const rule = typed.trim();
  useLayoutEffect(() => void (rules.includes(rule) && setTyped("")), [rules]);
  function add(event: Event) {
    event.preventDefault();
    if (rule) onChange((all) => [...new Set([...all, rule])]);
  }
  return (
    <section class="stack" aria-label={t("Allow rules")}>
      <div>
        <h3>{t("Allow rules")}</h3>
        <small>{t("A command that begins with one of these runs without asking you.")}</small>
      </div>
      <ul class="list">
        {rules.map((each) => (
          <li key={each} class="toolbar">
            <span class="plain mono">{each}</span>
            <IconButton
              icon="trash"
              label={t("Remove {name}", { name: each })}
              onClick={() => onChange((all) => all.filter((other) => other !== each))}
            />
          </li>
        ))}
      </ul>
      <form class="inline-form" onSubmit={add}>
        <TextField
          label={t("New rule")}
          placeholder="git commit"
          value={typed}
          onInput={setTyped}
        />
        <button class="button">{t("Add")}</button>
      </form>
    </section>
  );
}
