import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "./Icon";

interface Props {
  summary: ComponentChildren;
  /** Controls that sit beside the summary. */
  aside?: ComponentChildren;
  /** Not mounted until the fold is open. */
  children: ComponentChildren;
  class?: string;
  open?: boolean;
}

export function Fold({ summary, aside, children, class: kind = "", open: atFirst = false }: Props) {
  const [open, setOpen] = useState(atFirst);
  return (
    <div class={`fold ${kind}`}>
      <div class="fold-head">
        <button
          type="button"
          class="fold-toggle"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          <Icon name="chevron" />
          {summary}
        </button>
        {aside}
      </div>
      {open && <div class="fold-body">{children}</div>}
    </div>
  );
}
