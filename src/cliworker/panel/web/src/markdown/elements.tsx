// Tokens become elements that are named here, so no HTML of a worker's ever reaches the page.

import { decodeHTMLStrict } from "entities/decode";
import type { MarkedToken, Token, Tokens } from "marked";
import { h, type ComponentChildren } from "preact";
import { CodeBlock } from "./CodeBlock";

const SAFE_LINK = /^(https?:\/\/|mailto:)/i;

export function elements(tokens: Token[]): ComponentChildren {
  return (tokens as MarkedToken[]).map(element);
}

function element(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "br":
    case "hr":
      return h(token.type, null);
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return h(token.type, null, elements(token.tokens));
    case "paragraph":
      return <p>{elements(token.tokens)}</p>;
    case "heading": // The page's own headings come first.
      return h(`h${Math.min(token.depth + 2, 6)}`, null, elements(token.tokens));
    case "text":
      return token.tokens ? elements(token.tokens) : decodeHTMLStrict(token.text);
    case "escape":
      return token.text;
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return <CodeBlock code={token.text} language={token.lang?.split(/\s/)[0] ?? ""} />;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "list":
      return token.ordered ? (
        <ol start={Number(token.start)}>{elements(token.items)}</ol>
      ) : (
        <ul>{elements(token.items)}</ul>
      );
    case "list_item":
      return <li>{elements(token.tokens)}</li>;
    case "table":
      return table(token);
    case "link":
      return link(token.href, elements(token.tokens));
    case "image": // Loading it would tell its server whatever the address holds.
      return link(token.href, token.text || token.href);
    case "html":
      return token.block ? <p class="plain">{token.raw.trimEnd()}</p> : token.raw;
  }
}

function link(href: string, label: ComponentChildren) {
  if (!SAFE_LINK.test(href)) return <span title={href}>{label}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {label}
    </a>
  );
}

function table({ header, rows }: Tokens.Table) {
  const row = (tag: "th" | "td", cells: Tokens.TableCell[]) => (
    <tr>{cells.map((cell) => h(tag, { "data-align": cell.align }, elements(cell.tokens)))}</tr>
  );
  return (
    <div class="table" tabIndex={0}>
      <table>
        <thead>{row("th", header)}</thead>
        <tbody>{rows.map((cells) => row("td", cells))}</tbody>
      </table>
    </div>
  );
}
