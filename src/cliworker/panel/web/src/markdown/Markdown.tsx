import { Lexer, type Token } from "marked";
import { useMemo } from "preact/hooks";
import { useThrottled } from "../hooks/useThrottled";
import { elements } from "./elements";

/** A growing text is parsed anew each time, so the longer it is, the less often. */
const CHARS_PER_MILLISECOND = 200;

export function Markdown({ text }: { text: string }) {
  const shown = useThrottled(text, text.length / CHARS_PER_MILLISECOND);
  return useMemo(() => {
    const blocks = parse(shown);
    if (!blocks) return <div class="plain">{shown}</div>;
    return (
      <div class="markdown">
        {blocks.map((token) => (
          <Block token={token} />
        ))}
      </div>
    );
  }, [shown]);
}

function Block({ token }: { token: Token }) {
  return useMemo(() => <>{elements([token])}</>, [token.raw]);
}

function parse(text: string): Token[] | undefined {
  try {
    return Lexer.lex(text, { gfm: true, breaks: true });
  } catch {
    return undefined; // It is nested too deeply.
  }
}
