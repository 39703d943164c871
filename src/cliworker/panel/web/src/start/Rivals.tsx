import { t } from "../i18n";
import type { Health } from "../model";

export function Rivals({
  clis,
  chosen,
  onChange,
}: {
  clis: Health[];
  chosen: string[];
  onChange(chosen: string[]): void;
}) {
  if (clis.length === 0) return null;
  const toggle = (cli: string) =>
    onChange(chosen.includes(cli) ? chosen.filter((each) => each !== cli) : [...chosen, cli]);
  return (
    <div class="field" role="group" aria-label={t("Compare with")}>
      <span>{t("Compare with")}</span>
      <div class="chips outlined">
        {clis.map(({ cli, title }) => (
          <button
            key={cli}
            type="button"
            aria-pressed={chosen.includes(cli)}
            onClick={() => toggle(cli)}
          >
            {title}
          </button>
        ))}
      </div>
      {chosen.length > 0 && (
        <small>{t("Each works in a private copy, and you apply the one that you prefer.")}</small>
      )}
    </div>
  );
}
