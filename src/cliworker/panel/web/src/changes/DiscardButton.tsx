import { useState } from "preact/hooks";
import { t } from "../i18n";
import type { Worker } from "../model";
import { usePanel } from "../panel";
import { FormDialog } from "../ui/FormDialog";

export function DiscardButton({ worker }: { worker: Worker }) {
  const { callOn } = usePanel();
  const [asking, setAsking] = useState(false);
  return (
    <>
      <button type="button" class="button" onClick={() => setAsking(true)}>
        {t("Discard")}
      </button>
      {asking && (
        <FormDialog
          danger
          title={t("Discard the copy of {name}?", { name: worker.name })}
          confirm={t("Discard")}
          onSubmit={() => callOn(worker, "changes.discard")}
          onClose={() => setAsking(false)}
        >
          <p>{t("Work that was not applied is deleted, and the worker takes no more prompts.")}</p>
        </FormDialog>
      )}
    </>
  );
}
