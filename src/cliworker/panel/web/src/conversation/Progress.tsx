import { dotted, stateName } from "../format";
import type { ActiveRun } from "../model";
import { StateDot } from "../ui/StateDot";
import { Prompt } from "./Prompt";

/** A run that has not ended: what it is doing, or what it waits for. */
export function Progress({ run: { state, message, prompt } }: { run: ActiveRun }) {
  return (
    <>
      {prompt && <Prompt unsent text={prompt} />}
      <p class="progress" role="status" data-unsent={Boolean(prompt)}>
        <StateDot state={state} />
        {dotted(stateName(state), state === "queued" && message)}
      </p>
    </>
  );
}
