import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Row } from "./rows";
import { RowContent } from "./RowContent";

/** Preact skips an element that it has seen, so a batch of events costs only the rows it changes. */
export function RowList({ rows, onChanges }: { rows: Row[]; onChanges(run: number): void }) {
  const drawn = useMemo(() => new WeakMap<Row, VNode>(), []);
  function draw(row: Row) {
    if (!drawn.has(row)) {
      drawn.set(
        row,
        <div key={row.key} class={`row row-${row.kind}`}>
          <RowContent row={row} onChanges={onChanges} />
        </div>,
      );
    }
    return drawn.get(row);
  }
  return useMemo(() => <>{rows.filter(hasContent).map(draw)}</>, [rows]);
}

function hasContent(row: Row): boolean {
  return Boolean(row.step || row.result || /\S/.test(row.text ?? ""));
}
