import { moment } from "../format";
import { t } from "../i18n";
import type { Overview } from "../model";
import { Meter } from "../ui/Meter";

export function QuotaBar({ overview: { quotas, clis } }: { overview: Overview }) {
  const windows = Object.entries(quotas).flatMap(([cli, quota]) =>
    quota.windows.map((window) => ({
      ...window,
      label: `${clis[cli]?.title ?? cli} · ${window.name}`,
    })),
  );
  if (windows.length === 0) return null;
  return (
    <ul class="quotas" aria-label={t("Quota used")}>
      {windows.map(({ label, used_percent, resets_at }) => (
        <li
          key={label}
          title={resets_at ? t("Resets {when}", { when: moment(resets_at) }) : undefined}
        >
          <span>{label}</span>
          <Meter label={label} percent={used_percent} />
          <span>{t("{percent}% used", { percent: Math.round(used_percent) })}</span>
        </li>
      ))}
    </ul>
  );
}
