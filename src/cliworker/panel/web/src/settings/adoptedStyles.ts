import { adopt } from "../adopt";

/**
 * xterm.js writes its colours and sizes into <style> elements, which a strict content security
 * policy refuses. This document hands it stand-ins that fill adopted sheets instead.
 */
export function documentWithAdoptedStyles(within: Node) {
  const removals: (() => void)[] = [];

  function standIn() {
    const sheet = new CSSStyleSheet();
    removals.push(adopt(within, sheet));
    const set = (css: string) => sheet.replaceSync(css);
    return Object.defineProperty(document.createElement("template"), "textContent", { set });
  }

  const createElement = (tag: string) =>
    tag === "style" ? standIn() : document.createElement(tag);
  const proxy = new Proxy(document, {
    get(target, key) {
      const value = key === "createElement" ? createElement : Reflect.get(target, key);
      return typeof value === "function" ? value.bind(target) : value;
    },
  });
  return { document: proxy, remove: () => removals.forEach((remove) => remove()) };
}
