import { compact, dotted } from "../format";
import { t, type Text } from "../i18n";
import type { Usage } from "../model";
import { Meter } from "../ui/Meter";

/** A figure that the CLI did not report is left out. */
export function Figures({ usage }: { usage: Usage }) {
  const tokens = (text: Text, count: number | null) =>
    count !== null && t(text, { count: compact(count) });
  const figures = dotted(
    tokens("{count} tokens in", usage.input_tokens),
    tokens("{count} cached", usage.cached_tokens || null),
    tokens("{count} out", usage.output_tokens),
    usage.cost_usd !== null && `$${usage.cost_usd.toFixed(usage.cost_usd < 0.1 ? 3 : 2)}`,
  );
  const { context_used: used, context_window: size } = usage;
  const percent = used !== null && size ? (100 * used) / size : undefined;
  if (!figures && percent === undefined) return null;
  return (
    <div class="figures">
      {figures && <span>{figures}</span>}
      {percent !== undefined && (
        <span class="fill" title={`${compact(used!)} / ${compact(size!)}`}>
          <Meter label={t("Context used")} percent={percent} />
          {t("{percent}% of context", { percent: Math.round(percent) })}
        </span>
      )}
    </div>
  );
}
