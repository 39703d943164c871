import type { ComponentProps } from "preact";
import { Icon, type IconName } from "./Icon";

type Props = { icon: IconName; label: string; class?: string } & ComponentProps<"button">;

export function IconButton({ icon, label, class: kind = "", ...rest }: Props) {
  return (
    <button type="button" class={`icon-button ${kind}`} aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
