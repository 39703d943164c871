import { zh } from "./zh";

/** Every English text is a key of the Chinese table, so the compiler finds a missing one. */
export type Text = keyof typeof zh;

let chinese = false;

export function setLocale(locale: string): void {
  chinese = /^zh\b/i.test(locale.replace("_", "-"));
}

export function language(): string {
  return chinese ? "zh-CN" : "en";
}

export function t(text: Text, values: Record<string, string | number> = {}): string {
  return (chinese ? zh[text] : text).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}
