import { render } from "preact";
import { adopt, sheetOf } from "./adopt";
import { App } from "./App";
import type { Mount } from "./contract";
import { Gateway } from "./gateway";
import { setLocale } from "./i18n";
import css from "./styles/index.css";

export const mount: Mount = (root, context) => {
  const removeStyles = adopt(root, sheetOf(css));
  setLocale(context.locale);
  render(<App gateway={new Gateway(context)} />, root);
  return () => {
    render(null, root);
    removeStyles();
  };
};
