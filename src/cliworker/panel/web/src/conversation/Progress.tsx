import { dotted, stateName } from "../format";
import type { ActiveRun } from "../model";
import { StateDot } from "../ui/StateDot";

/** A run that has not ended: what it is doing, or what it waits for. */
export function Progress({ run: { state, message, prompt } }: { run: ActiveRun }) {
  return (
    <>
      {prompt && <div class="plain bubble unsent">{prompt}</div>}
      <p class="progress" role="status" data-unsent={Boolean(prompt)}>
        <StateDot state={state} />
        {dotted(stateName(state), state === "queued" && message)}
      </p>
    </>
  );
}
