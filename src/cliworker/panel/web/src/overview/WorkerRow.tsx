import { useMemo } from "preact/hooks";
import { fileCount, stateName } from "../format";
import { usePanel } from "../panel";
import type { State, Worker } from "../model";
import { Elapsed } from "../ui/Elapsed";
import { StateDot } from "../ui/StateDot";
import { WorkerFacts } from "./WorkerFacts";
import { WorkerMenu } from "./WorkerMenu";

/** The first is the rule, and the second is the heading of its group. */
const UNSAID: State[] = ["completed", "waiting"];

export function WorkerRow({ worker, current }: { worker: Worker; current: boolean }) {
  const { show } = usePanel();
  const { run } = worker;
  const title = worker.title || worker.lane?.duty || worker.name;
  const open = () => show({ page: "worker", worker, tab: "conversation" });
  // Each overview brings every row anew, and most have not changed.
  return useMemo(
    () => (
      <li class="worker" data-current={current}>
        <StateDot state={run?.state} />
        <button
          type="button"
          class="worker-title"
          data-worker={worker.id}
          aria-current={current}
          title={title}
          onClick={open}
        >
          {title}
        </button>
        <span class="worker-time">{run && <Elapsed run={run} />}</span>
        <div class="meta">
          <WorkerFacts worker={worker} />
          <span class="worker-outcome">
            {run && !UNSAID.includes(run.state) && (
              <span data-state={run.state}>{stateName(run.state)}</span>
            )}
            {run?.files ? <span>{fileCount(run.files)}</span> : null}
          </span>
        </div>
        <WorkerMenu worker={worker} />
      </li>
    ),
    [JSON.stringify(worker), current],
  );
}
