import { useState } from "preact/hooks";
import { t } from "../i18n";
import type { Health, Lane } from "../model";
import { usePanel } from "../panel";
import { DEFAULTS, SelectionFields, withNulls, type Selection } from "../start/SelectionFields";
import { FormDialog } from "../ui/FormDialog";
import { Select } from "../ui/Select";
import { Switch } from "../ui/Switch";
import { TextField } from "../ui/TextField";

/** A lane's CLI, role and folder are settled when it is added. */
export function LaneDialog({
  lane,
  clis,
  onClose,
}: {
  lane?: Lane;
  clis: Health[];
  onClose(): void;
}) {
  const { gateway } = usePanel();
  const [name, setName] = useState(lane?.name ?? "");
  const [cli, setCli] = useState(lane?.cli ?? clis[0]?.cli ?? "");
  const [duty, setDuty] = useState(lane?.duty ?? "");
  const [project, setProject] = useState(false);
  const [selection, setSelection] = useState<Selection>(
    lane
      ? { model: lane.model ?? "", effort: lane.effort ?? "", access: lane.access, role: "" }
      : DEFAULTS,
  );
  const health = clis.find((each) => each.cli === cli);

  function save() {
    const { model, effort, access } = selection;
    if (lane)
      return gateway.call("lanes.change", { name, duty, model, effort, access: access || null });
    return gateway.call("lanes.add", {
      name: name.trim(),
      cli,
      duty,
      project,
      ...withNulls(selection),
    });
  }

  function pickCli(chosen: string) {
    setCli(chosen);
    setSelection(DEFAULTS);
  }

  return (
    <FormDialog
      title={lane ? t("Edit {name}", { name }) : t("New lane")}
      confirm={t("Save")}
      onSubmit={save}
      onClose={onClose}
    >
      {!lane && (
        <div class="field-grid">
          <TextField label={t("Name")} value={name} onInput={setName} required />
          <Select
            label="CLI"
            value={cli}
            options={clis.map((each) => [each.cli, each.title])}
            onChange={pickCli}
          />
        </div>
      )}
      <TextField label={t("Duty")} rows={3} value={duty} onInput={setDuty} />
      {health && (
        <SelectionFields
          cli={health}
          value={selection}
          onChange={setSelection}
          without={lane && "role"}
        />
      )}
      {!lane && (
        <Switch
          label={t("Work in this project")}
          hint={t("Otherwise it gets a folder of its own.")}
          on={project}
          onChange={setProject}
        />
      )}
    </FormDialog>
  );
}
