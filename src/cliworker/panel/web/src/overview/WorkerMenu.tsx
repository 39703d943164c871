import { useState } from "preact/hooks";
import { useAction } from "../hooks/useAction";
import { t } from "../i18n";
import { isActive, type Worker } from "../model";
import { usePanel } from "../panel";
import { Menu, type MenuItem } from "../ui/Menu";
import { Problem } from "../ui/Problem";
import { RenameDialog } from "./RenameDialog";

export function WorkerMenu({ worker }: { worker: Worker }) {
  const { callOn } = usePanel();
  const [renaming, setRenaming] = useState(false);
  const action = useAction();
  const calling = (label: string, method: string): MenuItem => ({
    label,
    onSelect: () => action.run(() => callOn(worker, method)),
  });
  const items = worker.removed
    ? [calling(t("Restore"), "workers.restore")]
    : [
        { label: t("Rename"), onSelect: () => setRenaming(true) },
        isActive(worker.run?.state)
          ? calling(t("Stop"), "runs.stop")
          : calling(t("Move to trash"), "workers.remove"),
      ];
  return (
    <>
      <Menu label={t("Actions for {name}", { name: worker.name })} items={items} />
      {renaming && <RenameDialog worker={worker} onClose={() => setRenaming(false)} />}
      <Problem error={action.error} />
    </>
  );
}
