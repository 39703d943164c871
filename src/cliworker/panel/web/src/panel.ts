import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Gateway } from "./gateway";
import type { Worker } from "./model";

export type Tab = "conversation" | "changes" | "comparison";

export type View =
  | { page: "overview" | "start" | "settings" }
  | { page: "worker"; worker: Worker; tab: Tab; run?: number; refused?: Record<string, string> };

export interface Panel {
  gateway: Gateway;
  /** The host's project. */
  project: string | undefined;
  show(view: View): void;
  /** Call a method that takes a worker, in that worker's project. */
  callOn<T>(worker: Worker, method: string, parameters?: object): Promise<T>;
  directoryOf(worker: Worker): string | undefined;
}

export const PanelContext = createContext<Panel | null>(null);

export function usePanel(): Panel {
  return useContext(PanelContext)!;
}

export function createPanel(
  gateway: Gateway,
  project: Panel["project"],
  show: Panel["show"],
): Panel {
  // A lane is reached from any project, and is given the caller's.
  const directoryOf = (worker: Worker) =>
    worker.lane || worker.project === project ? undefined : worker.project;
  const callOn: Panel["callOn"] = (worker, method, parameters) =>
    gateway.call(method, { worker: worker.name, ...parameters }, directoryOf(worker));
  return { gateway, project, show, callOn, directoryOf };
}
