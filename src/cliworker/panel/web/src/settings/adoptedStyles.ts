import { adopt } from "../adopt";

/**
 * xterm.js keeps its colours and sizes in <style> elements, which a strict content security policy
 * refuses, and its `documentOverride` misses one of them. So while `open` runs, it is handed
 * stand-ins that fill adopted sheets. Returns their removal.
 */
export function withAdoptedStyles(within: Node, open: () => void): () => void {
  const removals: (() => void)[] = [];
  const create = document.createElement.bind(document);

  function standIn() {
    const sheet = new CSSStyleSheet();
    removals.push(adopt(within, sheet));
    const set = (css: string) => sheet.replaceSync(css);
    return Object.defineProperty(create("template"), "textContent", { set });
  }

  document.createElement = (tag: string) => (tag === "style" ? standIn() : create(tag));
  try {
    open();
  } finally {
    Reflect.deleteProperty(document, "createElement");
  }
  return () => removals.forEach((remove) => remove());
}
