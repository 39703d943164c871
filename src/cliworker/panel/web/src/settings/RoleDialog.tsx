import { useState } from "preact/hooks";
import { t } from "../i18n";
import type { Role } from "../model";
import { usePanel } from "../panel";
import { FormDialog } from "../ui/FormDialog";
import { TextField } from "../ui/TextField";

export function RoleDialog({ role, onClose }: { role?: Role; onClose(): void }) {
  const { gateway } = usePanel();
  const [name, setName] = useState(role?.name ?? "");
  const [summary, setSummary] = useState(role?.summary ?? "");
  const [prompt, setPrompt] = useState(role?.prompt ?? "");
  const save = () =>
    gateway.call("roles.put", { name: name.trim(), summary, prompt, exists: Boolean(role) });
  return (
    <FormDialog
      title={role ? t("Edit {name}", { name }) : t("New role")}
      confirm={t("Save")}
      onSubmit={save}
      onClose={onClose}
    >
      {!role && <TextField label={t("Name")} value={name} onInput={setName} required />}
      <TextField label={t("Summary")} value={summary} onInput={setSummary} />
      <TextField label={t("Instructions")} rows={10} value={prompt} onInput={setPrompt} required />
    </FormDialog>
  );
}
