import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { fileCount } from "../format";
import { useAction } from "../hooks/useAction";
import { t } from "../i18n";
import type { Change, Worker } from "../model";
import { usePanel } from "../panel";
import { firstPress } from "../ui/firstPress";
import { Loaded } from "../ui/Loaded";
import { Problem } from "../ui/Problem";
import { DiscardButton } from "./DiscardButton";
import { FileList } from "./FileList";
import { useDiff } from "./useDiff";

type Way = "apply" | "undo" | "redo";

/** What a private copy holds that was never applied. An apply that was undone is redone. */
export function CopyWork({ worker, heading }: { worker: Worker; heading?: ComponentChildren }) {
  const { callOn } = usePanel();
  const diff = useDiff(worker);
  const action = useAction();
  const [last, setLast] = useState<{ way: Way; files: string }>();
  const write = (way: Way) =>
    action.run(async () => {
      const { changes } = await callOn<{ changes: Change[] }>(worker, `changes.${way}`);
      setLast({ way, files: fileCount(changes.length) });
      diff.reload();
    });
  const button = (way: Way, label: string) => (
    <button
      key={way}
      type="button"
      class={way === "apply" ? "button primary" : "button"}
      aria-disabled={action.busy}
      onClick={firstPress(() => write(way))}
    >
      {label}
    </button>
  );
  const settled = diff.value?.files.length === 0;
  return (
    <>
      <div class="toolbar">
        {heading}
        <DiscardButton worker={worker} />
        {settled && last?.way !== "undo" && button("undo", t("Undo"))}
        {settled && (!last || last.way === "undo") && button("redo", t("Redo"))}
        {diff.value && !settled && button("apply", t("Apply"))}
      </div>
      <Problem error={action.error} />
      {last && settled ? (
        <p class="aside" role="status">
          {t(last.way === "undo" ? "Took {files} back." : "Applied {files} to the project.", last)}
        </p>
      ) : (
        <Loaded from={diff}>{(value) => <FileList diff={value} />}</Loaded>
      )}
    </>
  );
}
