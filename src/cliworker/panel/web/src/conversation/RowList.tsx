import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Row } from "./rows";
import { RowContent } from "./RowContent";

/** A screenful is painted first, and what lies above it a moment later. */
const FIRST_PAINT_ROWS = 40;

/** Preact skips an element that it has seen, so a batch of events costs only the rows it changes. */
export function RowList({ rows, onChanges }: { rows: Row[]; onChanges(run: number): void }) {
  const drawn = useMemo(() => new WeakMap<Row, VNode>(), []);
  const [from, setFrom] = useState(-FIRST_PAINT_ROWS);
  useEffect(() => {
    const timer = setTimeout(() => setFrom(0));
    return () => clearTimeout(timer);
  }, []);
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
  return useMemo(() => <>{rows.filter(hasContent).slice(from).map(draw)}</>, [rows, from]);
}

function hasContent(row: Row): boolean {
  return Boolean(row.step || row.result || /\S/.test(row.text ?? ""));
}
