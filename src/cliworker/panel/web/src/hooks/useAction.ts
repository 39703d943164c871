import { useRef, useState } from "preact/hooks";
import type { Failure } from "../contract";
import { Declined } from "../gateway";

export interface Action {
  busy: boolean;
  error: Failure | undefined;
  /** Does nothing while earlier work is under way, so a double press acts once. */
  run(work: () => Promise<unknown>): Promise<void>;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Failure }>({ busy: false });
  const underWay = useRef(false);

  async function run(work: () => Promise<unknown>) {
    if (underWay.current) return;
    underWay.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: error instanceof Declined ? undefined : (error as Failure) });
    } finally {
      underWay.current = false;
    }
  }

  return { busy: state.busy, error: state.error, run };
}
