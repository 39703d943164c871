// The service's data, as far as the panel reads it. cliworker/model/ is the original.

export type ActiveState = "queued" | "running" | "waiting" | "stopping";
export type EndState =
  "completed" | "incomplete" | "failed" | "blocked" | "interrupted" | "stopped";
export type State = ActiveState | EndState;
export type Access = "read" | "edit" | "full";

export interface Change {
  path: string;
  status: "added" | "modified" | "deleted";
  added: number | null;
  removed: number | null;
}

export interface Usage {
  input_tokens: number | null;
  cached_tokens: number | null;
  output_tokens: number | null;
  cost_usd: number | null;
  context_used: number | null;
  context_window: number | null;
}

export interface Result {
  worker: string;
  cli: string;
  run: number;
  state: State;
  reason: string | null;
  message: string | null;
  reply: string | null;
  model: string | null;
  changes: Change[] | null;
  denials: { action: string; by: "person" | "policy" | "nobody" }[];
  skipped: string[];
  check: { command: string; passed: boolean; output: string } | null;
  usage: Usage;
  seconds: number | null;
}

/** A run that has not ended. It holds its prompt until it begins. */
export interface ActiveRun extends Result {
  prompt: string | null;
}

export interface Step {
  id: string;
  kind: "command" | "edit" | "read" | "search" | "fetch" | "other";
  title: string;
  status: "running" | "done" | "failed" | "denied" | "unknown";
  paths: string[];
  output: string | null;
}

export interface WorkerEvent {
  seq: number;
  run: number;
  kind:
    | "prompt"
    | "packet"
    | "text"
    | "thought"
    | "step"
    | "question"
    | "answer"
    | "denial"
    | "note"
    | "noise"
    | "end";
  text?: string;
  step?: Step;
  result?: Result;
}

export interface Field {
  id: string;
  label: string;
  options: { value: string; label: string; description: string }[];
  takes_text: boolean;
}

export interface Question {
  id: string;
  kind: "selection" | "approval" | "consent" | "question";
  title: string;
  detail: string;
  fields: Field[];
  worker: number | null;
}

export type Answer = Record<string, string>;

export interface RunSummary {
  run: number;
  state: State;
  reason: string | null;
  model: string | null;
  effort: string | null;
  started_at: number | null;
  seconds: number | null;
  files: number | null;
}

export interface Worker {
  id: number;
  name: string;
  title: string;
  cli: string;
  project: string;
  directory: string;
  selection: { model: string | null; effort: string | null; access: Access };
  lane: { duty: string } | null;
  isolated: { original: string; discarded: boolean } | null;
  comparison: string | null;
  removed: boolean;
  run: RunSummary | null;
}

export interface Quota {
  windows: { name: string; used_percent: number; resets_at: number | null }[];
}

export interface Query {
  scope: "conversation" | "project" | "all";
  search: string;
  filter: "all" | "waiting" | "running" | "done" | "unfinished";
  trash: boolean;
  limit: number;
}

export interface Overview {
  project: string;
  workers: Worker[];
  more: boolean;
  opened: Worker[];
  questions: Question[];
  quotas: Record<string, Quota>;
  clis: Record<string, { title: string; steering: boolean }>;
}

export interface Health {
  cli: string;
  title: string;
  state: "ready" | "needs-login" | "cli-missing" | "not-installed" | "disabled" | "broken";
  message: string | null;
  command: string[] | null;
  version: string | null;
  logged_in: boolean | null;
  auth: "login" | "api-key" | null;
  account: string | null;
  access: Access[];
}

export interface Model {
  id: string;
  label: string;
  efforts: string[];
  default: boolean;
}

export interface Role {
  name: string;
  summary: string;
  prompt: string;
}

export interface Lane {
  name: string;
  cli: string;
  duty: string;
  model: string | null;
  effort: string | null;
  access: Access;
}

export interface FileDiff extends Change {
  text: string;
  named: boolean;
  undone: boolean;
}

export interface Diff {
  run: number | null;
  files: FileDiff[];
  unmeasured: string[];
}

export function isActive(state: State | undefined): boolean {
  return state === "queued" || state === "running" || state === "waiting" || state === "stopping";
}
