// Colours and cursor moves, as commands print them.
const ESCAPES = /\x1b\[[0-9;?]*[A-Za-z]/g;

/** Exact text, which the keyboard can scroll. */
export function Output({ text }: { text: string }) {
  return (
    <pre class="output" tabIndex={0}>
      {text.replace(ESCAPES, "").trimEnd()}
    </pre>
  );
}
