import { useId, useRef } from "preact/hooks";
import { IconButton } from "./IconButton";

export interface MenuItem {
  label: string;
  onSelect(): void;
}

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

export function Menu({ label, items }: { label: string; items: MenuItem[] }) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const menu = useRef<HTMLDivElement>(null);

  function place() {
    const { right, top, bottom } = button.current!.getBoundingClientRect();
    const below = bottom < innerHeight * 0.75;
    menu.current!.style.inset = below
      ? `${bottom + 4}px ${innerWidth - right}px auto auto`
      : `auto ${innerWidth - right}px ${innerHeight - top + 4}px auto`;
  }

  function move(event: KeyboardEvent) {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const buttons = [...menu.current!.querySelectorAll("button")];
    const next = buttons.indexOf(event.target as HTMLButtonElement) + step;
    buttons.at(next % buttons.length)?.focus();
  }

  function select(item: MenuItem) {
    menu.current!.hidePopover();
    item.onSelect();
  }

  return (
    <>
      <IconButton
        ref={button}
        class="menu-button"
        icon="more"
        label={label}
        aria-haspopup="menu"
        popovertarget={id}
        onClick={place}
      />
      <div
        ref={menu}
        id={id}
        class="menu"
        role="menu"
        popover="auto"
        onKeyDown={move}
        onToggle={({ newState }) =>
          newState === "open" && menu.current!.querySelector("button")!.focus()
        }
      >
        {items.map((item) => (
          <button type="button" role="menuitem" onClick={() => select(item)}>
            {item.label}
          </button>
        ))}
      </div>
    </>
  );
}
