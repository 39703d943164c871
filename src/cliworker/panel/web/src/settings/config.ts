/** What `config.show` returns, as far as the panel reads it. */
export interface Shown {
  config: { cli: Record<string, { command?: string[] } | undefined> };
  project: { path: string; trusted: boolean | null; allow: string[] };
}
