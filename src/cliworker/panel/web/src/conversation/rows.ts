import type { WorkerEvent } from "../model";

/** One event, or several that read as one: the pieces of a text, or the states of a step. */
export interface Row extends WorkerEvent {
  /** Stays the same while the row grows at either end, whereas `seq` is its first event's. */
  key: number;
}

const MOST_ROWS = 1000;
const ROW_CHARS = 100_000;
const CHARS_PER_WEIGHT = 500;
const STREAMED = new Set(["text", "thought", "noise"]);

export function rowsOf(events: WorkerEvent[]): Row[] {
  return events.map((event) => ({ ...event, key: event.seq }));
}

/** Rows that do not change keep their identity, and so are not drawn again. */
export function join(older: Row[], newer: Row[], keysOf: "older" | "newer"): Row[] {
  const rows: Row[] = [];
  const steps = new Map<string, number>();
  for (const row of [...older, ...newer]) {
    const step = row.step && `${row.run} ${row.step.id}`;
    const place = step
      ? steps.get(step)
      : continues(rows.at(-1), row)
        ? rows.length - 1
        : undefined;
    if (place === undefined) {
      if (step) steps.set(step, rows.length);
      rows.push(row);
    } else {
      const first = rows[place]!;
      const later = step ? { step: row.step } : { text: first.text! + row.text };
      rows[place] = { ...first, ...later, key: keysOf === "older" ? first.key : row.key };
    }
  }
  return rows;
}

/** Whether an earlier page may hold the beginning of this row. */
export function mayBeCut(row: Row | undefined): boolean {
  return row?.kind === "text" && row.text!.length < ROW_CHARS;
}

/** How many of these rows, from the first on, the page has room for. A long text counts as many. */
export function room(rows: Row[]): number {
  let weight = 0;
  const over = rows.findIndex((row) => {
    weight += 1 + Math.floor(Math.min(row.text?.length ?? 0, ROW_CHARS) / CHARS_PER_WEIGHT);
    return weight > MOST_ROWS;
  });
  return over < 0 ? rows.length : over;
}

function continues(first: Row | undefined, next: Row): boolean {
  if (first?.kind !== next.kind || first.run !== next.run || !STREAMED.has(next.kind)) return false;
  return first.text!.length < ROW_CHARS && next.text!.length < ROW_CHARS;
}
