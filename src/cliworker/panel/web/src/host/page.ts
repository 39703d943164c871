// The page of `cliworker panel`: a host like any other, with a tab for each plugin's panel.

import { adopt, sheetOf } from "../adopt";
import type { Context, Mount } from "../contract";
import css from "./page.css";
import { address, call, request, stream } from "./transport";

interface PanelInfo {
  id: string;
  title: string;
}

const dark = matchMedia("(prefers-color-scheme: dark)");
const context: Context = {
  call,
  stream,
  harness: "web",
  inConversation: false,
  locale: navigator.language,
  theme: () => (dark.matches ? "dark" : "light"),
  onTheme(listener) {
    dark.addEventListener("change", listener);
    return () => dark.removeEventListener("change", listener);
  },
};
const [tabs, main] = [document.querySelector("nav")!, document.querySelector("main")!];
let unmount: (() => void) | undefined;

async function show({ id }: PanelInfo, tab: HTMLElement) {
  unmount?.();
  unmount = undefined;
  for (const each of tabs.children) each.ariaCurrent = String(each === tab);
  const [pane, root] = [document.createElement("div"), document.createElement("div")];
  root.style.height = "100%";
  pane.attachShadow({ mode: "open" }).append(root);
  main.replaceChildren(pane);
  try {
    const panel: { mount: Mount } = await import(address(`panels/${encodeURIComponent(id)}`));
    if (pane.isConnected) unmount = panel.mount(root, context);
  } catch (error) {
    if (pane.isConnected) report(error);
  }
}

function report(error: unknown) {
  main.replaceChildren(
    Object.assign(document.createElement("p"), { role: "alert", textContent: String(error) }),
  );
}

function addTabs(panels: PanelInfo[]) {
  for (const panel of panels) {
    const tab = Object.assign(document.createElement("button"), { textContent: panel.title });
    tab.addEventListener("click", () => show(panel, tab));
    tabs.append(tab);
  }
  tabs.hidden = panels.length < 2;
  tabs.querySelector("button")?.click();
}

adopt(document, sheetOf(css));
request("panels", {}).then((panels) => addTabs(panels as PanelInfo[]), report);
