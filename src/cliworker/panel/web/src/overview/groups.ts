import { t } from "../i18n";
import type { Overview, Worker } from "../model";

export interface Group {
  key: string;
  title: string;
  workers: Worker[];
}

/** Those that wait on the person, then a group for each CLI, then the lanes. Newest first in each. */
export function groupsOf({ workers, clis }: Overview): Group[] {
  const groups = new Map<string, Group>();
  for (const worker of workers.toSorted((a, b) => b.id - a.id)) {
    const [key, title] = placeOf(worker, clis);
    if (!groups.has(key)) groups.set(key, { key, title, workers: [] });
    groups.get(key)!.workers.push(worker);
  }
  return [...groups.values()].sort((a, b) => a.key.localeCompare(b.key));
}

function placeOf(worker: Worker, clis: Overview["clis"]): [sortKey: string, title: string] {
  if (worker.run?.state === "waiting") return ["1", t("Needs you")];
  if (worker.lane) return ["3", t("Lanes")];
  return [`2 ${worker.cli}`, clis[worker.cli]?.title ?? worker.cli];
}
