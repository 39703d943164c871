import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { t } from "../i18n";

/** The first `size` items, and more on request. */
export function Paged<T>({
  items,
  size,
  children,
}: {
  items: T[];
  size: number;
  children(item: T): ComponentChildren;
}) {
  const [shown, setShown] = useState(size);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <button type="button" class="button more" onClick={() => setShown(shown + size)}>
          {t("Show more ({count} left)", { count: items.length - shown })}
        </button>
      )}
    </>
  );
}
