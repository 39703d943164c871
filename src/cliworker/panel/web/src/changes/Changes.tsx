import { useState } from "preact/hooks";
import { t } from "../i18n";
import type { Worker } from "../model";
import { Empty } from "../ui/Empty";
import { Select, type Options } from "../ui/Select";
import { CopyWork } from "./CopyWork";
import { RunChanges } from "./RunChanges";
import { hasCopy } from "./useDiff";

const UNAPPLIED = "unapplied";

export function Changes({ worker, run }: { worker: Worker; run?: number }) {
  const [chosen, choose] = useState(run?.toString());
  const latest = worker.run?.run ?? 0;
  if (!latest || worker.selection.access === "read") {
    return (
      <Empty icon="edit" title={t("No changes")}>
        {t(latest ? "This worker may only read." : "Nothing has been sent to this worker yet.")}
      </Empty>
    );
  }
  const options: Options<string> = Array.from({ length: latest }, (_, back) => [
    String(latest - back),
    t("Run {number}", { number: latest - back }),
  ]);
  if (hasCopy(worker)) options.unshift([UNAPPLIED, t("All unapplied work")]);
  const [value] = options.find(([each]) => each === chosen) ?? options[0]!;
  const picker = (
    <Select quiet label={t("Run")} value={value} options={options} onChange={choose} />
  );
  return (
    <div class="scroll">
      <div class="stack changes">
        {value === UNAPPLIED ? (
          <CopyWork worker={worker} heading={picker} />
        ) : (
          <RunChanges worker={worker} run={Number(value)} heading={picker} />
        )}
      </div>
    </div>
  );
}
