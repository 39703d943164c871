import { accessName, dotted } from "../format";
import { t } from "../i18n";
import type { Lane } from "../model";
import { useReadyClis } from "../start/useReadyClis";
import { Loaded } from "../ui/Loaded";
import { LaneDialog } from "./LaneDialog";
import { Library } from "./Library";

export function Lanes() {
  return (
    <Loaded from={useReadyClis()}>
      {(clis) => (
        <Library<Lane>
          kind="lanes"
          about={t("A lane is a standing worker that every conversation can reach.")}
          addLabel={t("New lane")}
          removal={t("It goes to the trash, and its folder stays.")}
          describe={(lane) => dotted(lane.cli, lane.model, accessName(lane.access), lane.duty)}
          editor={(lane, onClose) => <LaneDialog lane={lane} clis={clis} onClose={onClose} />}
        />
      )}
    </Loaded>
  );
}
