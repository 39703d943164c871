import { useEffect, useState } from "preact/hooks";
import type { Context, Theme } from "../contract";

export function useTheme(context: Context): Theme {
  const [theme, setTheme] = useState(() => context.theme());
  useEffect(() => context.onTheme(() => setTheme(context.theme())), [context]);
  return theme;
}
