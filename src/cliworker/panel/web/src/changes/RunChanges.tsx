import type { ComponentChildren } from "preact";
import { useAction } from "../hooks/useAction";
import { t } from "../i18n";
import type { FileDiff, Worker } from "../model";
import { usePanel } from "../panel";
import { firstPress } from "../ui/firstPress";
import { Icon } from "../ui/Icon";
import { IconButton } from "../ui/IconButton";
import { Loaded } from "../ui/Loaded";
import { Problem } from "../ui/Problem";
import { FileList } from "./FileList";
import { useDiff } from "./useDiff";

export function RunChanges({
  worker,
  run,
  heading,
}: {
  worker: Worker;
  run: number;
  heading: ComponentChildren;
}) {
  const { callOn } = usePanel();
  const diff = useDiff(worker, run);
  const action = useAction();
  const files = diff.value?.files ?? [];
  // In full, since the service reads a relative path from the caller's directory.
  const root = worker.isolated?.original ?? worker.directory;
  const carry = (way: "undo" | "redo", paths: string[] = []) =>
    action.run(() => callOn(worker, `changes.${way}`, { run, paths }).then(diff.reload));
  const all = (way: "undo" | "redo", label: string) => (
    <button
      type="button"
      class="button"
      aria-disabled={action.busy}
      onClick={firstPress(() => carry(way))}
    >
      <Icon name={way} /> {label}
    </button>
  );
  const one = ({ path, undone }: FileDiff) => (
    <IconButton
      icon={undone ? "redo" : "undo"}
      label={t(undone ? "Redo {path}" : "Undo {path}", { path })}
      onClick={firstPress(() => carry(undone ? "redo" : "undo", [`${root}/${path}`]))}
    />
  );
  return (
    <>
      <div class="toolbar">
        {heading}
        {files.some((file) => file.undone) && all("redo", t("Redo"))}
        {files.some((file) => !file.undone) && all("undo", t("Undo"))}
      </div>
      <Problem error={action.error} />
      <Loaded from={diff}>{(value) => <FileList diff={value} action={one} />}</Loaded>
    </>
  );
}
