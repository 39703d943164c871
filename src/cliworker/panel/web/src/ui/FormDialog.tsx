import type { ComponentChildren } from "preact";
import { useAction } from "../hooks/useAction";
import { t } from "../i18n";
import { Dialog } from "./Dialog";
import { Problem } from "./Problem";

interface Props {
  title: string;
  confirm: string;
  danger?: boolean;
  onSubmit(): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

/** Closes once its work has succeeded, and otherwise keeps what was typed. */
export function FormDialog({ title, confirm, danger, onSubmit, onClose, children }: Props) {
  const action = useAction();
  function submit(event: Event) {
    event.preventDefault();
    action.run(() => onSubmit().then(onClose));
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        {children}
        <Problem error={action.error} />
        <div class="buttons end">
          <button type="button" class="button" onClick={onClose}>
            {t("Cancel")}
          </button>
          <button class={danger ? "button danger" : "button primary"} aria-disabled={action.busy}>
            {confirm}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
