import { ChangeCount } from "../changes/ChangeCount";
import { duration, fileCount, stateName } from "../format";
import { t, type Text } from "../i18n";
import type { Result } from "../model";
import { Fold } from "../ui/Fold";
import { Output } from "../ui/Output";
import { StateDot } from "../ui/StateDot";
import { Figures } from "./Figures";

const DENIERS: Record<Result["denials"][number]["by"], Text> = {
  person: "Denied by you",
  policy: "Denied by policy",
  nobody: "Denied, as nobody answered",
};

export function Verdict({ result, onChanges }: { result: Result; onChanges(): void }) {
  const { state, reason, seconds, message, changes, denials, check, skipped } = result;
  return (
    <div class="verdict">
      <div class="verdict-head">
        <StateDot state={state} />
        <strong>{stateName(state)}</strong>
        {reason && <code>{reason}</code>}
        <span class="muted">{seconds !== null && duration(seconds)}</span>
        {changes?.length ? (
          <button type="button" class="changed" title={t("Show the changes")} onClick={onChanges}>
            {fileCount(changes.length)} <ChangeCount changes={changes} />
          </button>
        ) : null}
      </div>
      {message && <p class="plain">{message}</p>}
      {denials.map(({ action, by }) => (
        <p class="plain">
          <span data-state="denied">{t(DENIERS[by])}</span> <code>{action}</code>
        </p>
      ))}
      {skipped.length > 0 && (
        <p class="muted">
          {t("Skipped until you trust the project: {files}", { files: skipped.join(", ") })}
        </p>
      )}
      {check && (
        <Fold
          class="line"
          open={!check.passed}
          summary={
            <>
              <span data-state={check.passed ? "completed" : "failed"}>
                {t(check.passed ? "Check passed" : "Check failed")}
              </span>
              <span class="line-title mono">{check.command}</span>
            </>
          }
        >
          <Output text={check.output || t("It printed nothing.")} />
        </Fold>
      )}
      <Figures usage={result.usage} />
    </div>
  );
}
