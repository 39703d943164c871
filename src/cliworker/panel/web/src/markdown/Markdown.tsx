import { Lexer, type Token, type Tokens } from "marked";
import { useMemo } from "preact/hooks";
import { useThrottled } from "../hooks/useThrottled";
import { elements } from "./elements";

/** A growing text is parsed anew each time, so the longer it is, the less often. */
const CHARS_PER_MILLISECOND = 200;
const MOST_DEPTH = 40;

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

/** Nothing, if it is nested too deeply for the parser or for the page. */
function parse(text: string): Token[] | undefined {
  try {
    const tokens = Lexer.lex(text, { gfm: true, breaks: true });
    return isShallow(tokens, MOST_DEPTH) ? tokens : undefined;
  } catch {
    return undefined;
  }
}

function isShallow(tokens: Tokens.Generic[] | undefined, depth: number): boolean {
  return (
    !tokens ||
    (depth > 0 && tokens.every((each) => isShallow(each.tokens ?? each.items, depth - 1)))
  );
}
