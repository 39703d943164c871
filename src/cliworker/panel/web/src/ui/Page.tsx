import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n";
import { usePanel } from "../panel";
import { IconButton } from "./IconButton";

interface Props {
  title: string;
  subtitle?: ComponentChildren;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

/** What opens from the list. It takes the focus, as a narrow pane hides the list. */
export function Page({ title, subtitle, tools, children }: Props) {
  const { show } = usePanel();
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current!.focus({ preventScroll: true }), []);
  return (
    <section class="page" aria-label={title}>
      <div class="bar">
        <IconButton
          class="back"
          icon="back"
          label={t("Back")}
          onClick={() => show({ page: "overview" })}
        />
        <div class="bar-title">
          <h2 ref={heading} tabIndex={-1} title={title}>
            {title}
          </h2>
          {subtitle && <div class="meta">{subtitle}</div>}
        </div>
        {tools}
      </div>
      {children}
    </section>
  );
}
