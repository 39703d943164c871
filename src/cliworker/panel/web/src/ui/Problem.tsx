import { UNREACHABLE, type Failure } from "../contract";
import { t } from "../i18n";
import { Icon } from "./Icon";

export function Problem({ error, reload }: { error?: Failure; reload?: () => void }) {
  if (!error) return null;
  const lost = reload
    ? t("cliworker cannot be reached. Check that it is still running.")
    : t(
        "The connection was lost, so this may or may not have arrived. Check before you repeat it.",
      );
  return (
    <div class="problem" role="alert">
      <Icon name="warning" />
      <span>{error.code === UNREACHABLE ? lost : error.message}</span>
      {reload && (
        <button type="button" class="link" onClick={reload}>
          {t("Try again")}
        </button>
      )}
    </div>
  );
}
