import { t } from "../i18n";
import type { Role } from "../model";
import { Library } from "./Library";
import { RoleDialog } from "./RoleDialog";

export function Roles() {
  return (
    <Library<Role>
      kind="roles"
      about={t("A role is standing instructions that a worker starts with.")}
      addLabel={t("New role")}
      removal={t("Workers that have this role keep their copy of it.")}
      describe={(role) => role.summary || role.prompt}
      editor={(role, onClose) => <RoleDialog role={role} onClose={onClose} />}
    />
  );
}
