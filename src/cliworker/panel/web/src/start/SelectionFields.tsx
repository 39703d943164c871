import { ModelPicker, type Pick } from "../composer/ModelPicker";
import { accessName } from "../format";
import { useLoad } from "../hooks/useLoad";
import { t } from "../i18n";
import type { Access, Health, Role } from "../model";
import { usePanel } from "../panel";
import { Select, type Options } from "../ui/Select";

/** Empty text stands for the default. */
export interface Selection extends Pick {
  access: Access | "";
  role: string;
}

export const DEFAULTS: Selection = { model: "", effort: "", access: "", role: "" };

/** As the service takes it. */
export function withNulls(selection: Partial<Selection>): Record<string, string | null> {
  return Object.fromEntries(Object.entries(selection).map(([key, value]) => [key, value || null]));
}

interface Props {
  cli: Health;
  value: Selection;
  onChange(value: Selection): void;
  without?: "model" | "role";
}

export function SelectionFields({ cli, value, onChange, without }: Props) {
  const { gateway } = usePanel();
  const roles = useLoad("", () => gateway.call<Role[]>("roles.list")).value ?? [];
  const levels: Options<Access | ""> = cli.access.map((level) => [level, accessName(level)]);
  const names: Options<string> = [...new Set([...roles.map((role) => role.name), value.role])]
    .filter(Boolean)
    .map((name) => [name, name]);
  const change = (part: Partial<Selection>) => onChange({ ...value, ...part });
  return (
    <div class="field-grid">
      {without !== "model" && <ModelPicker cli={cli.cli} value={value} onChange={change} />}
      <Select
        label={t("Access")}
        value={value.access}
        options={[["", t("Default access")], ...levels]}
        onChange={(access) => change({ access })}
      />
      {without !== "role" && (
        <Select
          label={t("Role")}
          value={value.role}
          options={[["", t("Default role")], ...names]}
          onChange={(role) => change({ role })}
        />
      )}
    </div>
  );
}
