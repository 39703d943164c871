import { useMemo } from "preact/hooks";
import { Paged } from "../ui/Paged";

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;

interface Line {
  kind: "added" | "removed" | "hunk" | "same";
  text: string;
  number?: number;
}

/** A file's unified diff. `exact` keeps what comes before its first hunk, and numbers nothing. */
export function DiffText({ text, exact }: { text: string; exact?: boolean }) {
  const lines = useMemo(() => parse(text, exact), [text]);
  return (
    <div class="diff" data-numbered={!exact} tabIndex={0}>
      <Paged items={lines} size={1000}>
        {(line) => (
          <div class={line.kind} data-number={line.number}>
            {line.text}
          </div>
        )}
      </Paged>
    </div>
  );
}

function parse(diff: string, exact?: boolean): Line[] {
  const lines = diff.replace(/\n$/, "").split("\n");
  const start = exact
    ? 0
    : Math.max(
        0,
        lines.findIndex((line) => HUNK.test(line)),
      );
  let [before, after] = [0, 0];
  return lines.slice(start).map((text): Line => {
    const hunk = HUNK.exec(text);
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
    if (text.startsWith("+")) return { kind: "added", text, number: after++ };
    if (text.startsWith("-")) return { kind: "removed", text, number: before++ };
    if (!text.startsWith(" ")) return { kind: hunk ? "hunk" : "same", text };
    before++;
    return { kind: "same", text, number: after++ };
  });
}
