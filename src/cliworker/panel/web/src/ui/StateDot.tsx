import { stateName } from "../format";
import { t } from "../i18n";
import type { State } from "../model";

export function StateDot({ state }: { state: State | undefined }) {
  const label = state ? stateName(state) : t("Idle");
  return <span class="dot" data-state={state} role="img" aria-label={label} title={label} />;
}
