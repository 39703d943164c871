import { FitAddon } from "@xterm/addon-fit";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { Terminal } from "@xterm/xterm";
import type { Context, Failure } from "../contract";
import { withAdoptedStyles } from "./adoptedStyles";

/** The usual shades of these are hard to read on a dark ground. */
const LIGHTER = { red: "#ff9088", blue: "#82a7ff", magenta: "#d2a2f5", brightBlack: "#9da2ac" };

export interface Progress {
  waits_for?: string[];
  exit?: number;
}

interface Item extends Progress {
  id?: string;
  /** Base64, as a chunk may end inside a character. */
  output?: string;
}

/** Runs a CLI's login or logout in a terminal inside `screen`. Returns what ends it. */
export function runFlow(
  screen: HTMLElement,
  context: Context,
  flow: { cli: string; action: string },
  onProgress: (progress: Progress) => void,
  onError: (error: Failure) => void,
): () => void {
  const { terminal, dispose } = openTerminal(screen);
  let id: string | undefined;
  let sent: Promise<unknown> = Promise.resolve();

  // One call at a time, or keys could overtake each other.
  function send(method: string, parameters: object) {
    sent = sent.then(() => id && context.call(method, { id, ...parameters })).catch(onError);
  }
  function receive({ output, ...item }: Item) {
    if (output) return terminal.write(Uint8Array.from(atob(output), (char) => char.charCodeAt(0)));
    id = item.id;
    onProgress(item);
  }

  const size = () => ({ columns: terminal.cols, rows: terminal.rows });
  terminal.onData((text) => send("terminal.write", { text }));
  terminal.onResize(() => send("terminal.resize", size()));
  const stream = context.stream("terminal.open", { ...flow, ...size() }, (item) =>
    receive(item as Item),
  );
  stream.done.catch(onError);
  return () => {
    id = undefined;
    stream.close();
    dispose();
  };
}

function openTerminal(screen: HTMLElement) {
  const { fontFamily, color, backgroundColor } = getComputedStyle(screen.parentElement!);
  const terminal = new Terminal({
    fontFamily,
    fontSize: 12,
    lineHeight: 1.2,

    theme: { foreground: color, cursor: color, background: backgroundColor, ...LIGHTER },
  });
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  terminal.loadAddon(new WebLinksAddon());
  terminal.attachCustomKeyEventHandler((event) => !(event.key === "Tab" && event.shiftKey));
  const removeStyles = withAdoptedStyles(screen, () => terminal.open(screen));
  fit.fit();
  terminal.focus();
  const observer = new ResizeObserver(() => fit.fit());
  observer.observe(screen);
  function dispose() {
    observer.disconnect();
    terminal.dispose();
    removeStyles();
  }
  return { terminal, dispose };
}
