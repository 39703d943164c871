import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { fileCount } from "../format";
import { useAction } from "../hooks/useAction";
import { t } from "../i18n";
import type { Change, Worker } from "../model";
import { usePanel } from "../panel";
import { FormDialog } from "../ui/FormDialog";
import { Loaded } from "../ui/Loaded";
import { Problem } from "../ui/Problem";
import { FileList } from "./FileList";
import { useDiff } from "./useDiff";

/** What a private copy holds that the project does not. */
export function CopyWork({ worker, heading }: { worker: Worker; heading?: ComponentChildren }) {
  const { callOn } = usePanel();
  const diff = useDiff(worker);
  const action = useAction();
  const [applied, setApplied] = useState(0);
  const [discarding, setDiscarding] = useState(false);
  const write = (way: "apply" | "undo") =>
    action.run(async () => {
      const { changes } = await callOn<{ changes: Change[] }>(worker, `changes.${way}`);
      setApplied(way === "apply" ? changes.length : 0);
      diff.reload();
    });
  return (
    <>
      <div class="toolbar">
        {heading}
        <button type="button" class="button" onClick={() => setDiscarding(true)}>
          {t("Discard")}
        </button>
        <button
          type="button"
          class="button primary"
          disabled={!diff.value?.files.length}
          onClick={() => write("apply")}
        >
          {t("Apply")}
        </button>
      </div>
      <Problem error={action.error} />
      {applied > 0 && (
        <p class="aside" role="status">
          {t("Applied {files} to the project.", { files: fileCount(applied) })}{" "}
          <button type="button" class="link" onClick={() => write("undo")}>
            {t("Undo")}
          </button>
        </p>
      )}
      <Loaded from={diff}>{(value) => <FileList diff={value} />}</Loaded>
      {discarding && (
        <FormDialog
          danger
          title={t("Discard the copy of {name}?", { name: worker.name })}
          confirm={t("Discard")}
          onSubmit={() => callOn(worker, "changes.discard")}
          onClose={() => setDiscarding(false)}
        >
          <p>{t("Work that was not applied is deleted, and the worker takes no more prompts.")}</p>
        </FormDialog>
      )}
    </>
  );
}
