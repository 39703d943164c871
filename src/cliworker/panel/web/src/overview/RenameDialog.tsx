import { useState } from "preact/hooks";
import { t } from "../i18n";
import type { Worker } from "../model";
import { usePanel } from "../panel";
import { FormDialog } from "../ui/FormDialog";
import { TextField } from "../ui/TextField";

export function RenameDialog({ worker, onClose }: { worker: Worker; onClose(): void }) {
  const { callOn } = usePanel();
  const [title, setTitle] = useState(worker.title);
  const [name, setName] = useState(worker.name);
  const save = () => callOn(worker, "workers.rename", { name: name.trim(), title });
  return (
    <FormDialog title={t("Rename")} confirm={t("Save")} onSubmit={save} onClose={onClose}>
      <TextField label={t("Title")} value={title} onInput={setTitle} />
      <TextField label={t("Name")} value={name} onInput={setName} required />
    </FormDialog>
  );
}
