import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { useCell } from "../cell";
import { t } from "../i18n";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { Attachments } from "./Attachments";
import { draftFor, edit, send, type Message } from "./drafts";

/** Safari ends a composition before it reports the Enter that did so, with this code. */
const IME_KEY = 229;

interface Props {
  draftKey: string;
  placeholder: string;
  sendLabel: string;
  deliver(message: Message): Promise<void>;
  options?: ComponentChildren;
  actions?: ComponentChildren;
}

export function Composer({ draftKey, placeholder, sendLabel, deliver, options, actions }: Props) {
  const draft = draftFor(draftKey);
  const { text, files, sending, error } = useCell(draft);
  const picker = useRef<HTMLInputElement>(null);
  const attach = (more: FileList) => edit(draft, { files: [...draft.value.files, ...more] });

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey) return;
    if (event.isComposing || event.keyCode === IME_KEY) return;
    event.preventDefault();
    send(draft, deliver);
  }

  function take(event: Event, data: DataTransfer | null) {
    // Office programs copy a picture of the text beside the text itself.
    if (!data?.files.length || data.types.includes("text/rtf")) return;
    event.preventDefault();
    attach(data.files);
  }

  function onPick() {
    attach(picker.current!.files!);
    picker.current!.value = "";
  }

  return (
    <>
      <Problem error={error} />
      <div class="composer" onDrop={(event) => take(event, event.dataTransfer)}>
        <Attachments files={files} onChange={(kept) => edit(draft, { files: kept })} />
        <textarea
          rows={2}
          aria-label={t("Prompt")}
          placeholder={placeholder}
          value={text}
          onInput={(event) => edit(draft, { text: event.currentTarget.value })}
          onKeyDown={onKeyDown}
          onPaste={(event) => take(event, event.clipboardData)}
        />
        <div class="composer-tools">
          <input ref={picker} type="file" multiple hidden onChange={onPick} />
          <IconButton
            icon="attach"
            label={t("Attach files")}
            onClick={() => picker.current!.click()}
          />
          <div class="composer-options">{options}</div>
          {actions}
          <IconButton
            class="primary"
            icon="up"
            label={sendLabel}
            aria-disabled={sending || !text.trim()}
            onClick={() => send(draft, deliver)}
          />
        </div>
      </div>
    </>
  );
}
