import { language, t, type Text } from "./i18n";
import type { Access, State } from "./model";

const STATES: Record<State, Text> = {
  queued: "Queued",
  running: "Running",
  waiting: "Needs you",
  stopping: "Stopping",
  completed: "Completed",
  incomplete: "Incomplete",
  failed: "Failed",
  blocked: "Blocked",
  interrupted: "Interrupted",
  stopped: "Stopped",
};
const ACCESS: Record<Access, Text> = {
  read: "Read only",
  edit: "Edit access",
  full: "Full access",
};

export const stateName = (state: State) => t(STATES[state]);
export const accessName = (access: Access) => t(ACCESS[access]);
export const fileCount = (count: number) => t(count === 1 ? "1 file" : "{count} files", { count });
export const folderName = (path: string) => path.split(/[\\/]/).findLast(Boolean) ?? path;
export const dotted = (...parts: unknown[]) => parts.filter(Boolean).join(" · ");

export function duration(total: number): string {
  const whole = Math.max(0, Math.floor(total));
  const [h, m, s] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60];
  if (whole === 0) return t("{s}s", { s: "<1" });
  return t(h ? "{h}h {m}m" : m ? "{m}m {s}s" : "{s}s", { h, m, s });
}

export function compact(count: number): string {
  return count.toLocaleString(language(), { notation: "compact", maximumFractionDigits: 1 });
}

export function moment(seconds: number): string {
  const parts = { weekday: "short", hour: "numeric", minute: "2-digit" } as const;
  return new Date(seconds * 1000).toLocaleString(language(), parts);
}
