import { useLoad, type Load } from "../hooks/useLoad";
import type { Diff, Worker } from "../model";
import { usePanel } from "../panel";

/** A run's changes; without `run`, a private copy's unapplied work. Read anew when a run ends. */
export function useDiff(worker: Worker, run?: number): Load<Diff> {
  const { callOn } = usePanel();
  const key = [worker.id, run, worker.run?.run, worker.run?.state].join();
  return useLoad(key, () => callOn<Diff>(worker, "changes.diff", { run }));
}

export function hasCopy(worker: Worker): boolean {
  return worker.isolated !== null && !worker.isolated.discarded;
}
