import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useLoad } from "../hooks/useLoad";
import { t } from "../i18n";
import { usePanel } from "../panel";
import { FormDialog } from "../ui/FormDialog";
import { IconButton } from "../ui/IconButton";
import { Loaded } from "../ui/Loaded";

interface Props<T> {
  /** It has the methods `list` and `remove`. */
  kind: "roles" | "lanes";
  about: string;
  addLabel: string;
  /** What removing one means. */
  removal: string;
  describe(item: T): string;
  editor(item: T | undefined, onClose: () => void): ComponentChildren;
}

/** Named things that can be added, edited and removed. */
export function Library<T extends { name: string }>({
  kind,
  about,
  addLabel,
  removal,
  describe,
  editor,
}: Props<T>) {
  const { gateway } = usePanel();
  const items = useLoad(kind, () => gateway.call<T[]>(`${kind}.list`));
  const [dialog, setDialog] = useState<ComponentChildren>();
  function close() {
    setDialog(undefined);
    items.reload();
  }
  const remover = ({ name }: T) => (
    <FormDialog
      danger
      title={t("Remove {name}", { name })}
      confirm={t("Remove")}
      onSubmit={() => gateway.call(`${kind}.remove`, { name })}
      onClose={close}
    >
      <p>{removal}</p>
    </FormDialog>
  );
  const entry = (item: T) => (
    <li key={item.name} class="toolbar">
      <div>
        <strong>{item.name}</strong>
        <small class="clamped">{describe(item)}</small>
      </div>
      <IconButton
        icon="edit"
        label={t("Edit {name}", { name: item.name })}
        onClick={() => setDialog(editor(item, close))}
      />
      <IconButton
        icon="trash"
        label={t("Remove {name}", { name: item.name })}
        onClick={() => setDialog(remover(item))}
      />
    </li>
  );
  return (
    <>
      <div class="toolbar">
        <p class="muted">{about}</p>
        <button type="button" class="button" onClick={() => setDialog(editor(undefined, close))}>
          {addLabel}
        </button>
      </div>
      <Loaded from={items}>{(all) => <ul class="list">{all.map(entry)}</ul>}</Loaded>
      {dialog}
    </>
  );
}
