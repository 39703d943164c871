import { useLayoutEffect, useState } from "preact/hooks";
import { UNREACHABLE, type Failure } from "../contract";

const RETRY_MS = 2000;

export interface Load<T> {
  value?: T;
  error?: Failure;
  /** The old value stays until the new one arrives. */
  reload(): void;
}

/** The value for `key`. `load` must only read, as it is repeated while the connection is lost. */
export function useLoad<T>(key: string, load: () => Promise<T>): Load<T> {
  const [state, setState] = useState<{ key?: string; value?: T; error?: Failure }>({});
  const [attempt, setAttempt] = useState(0);
  const reload = () => setAttempt((count) => count + 1);
  useLayoutEffect(() => {
    let [current, timer] = [true, 0];
    function fail(error: Failure) {
      setState({ key, error });
      if (error.code === UNREACHABLE) timer = setTimeout(reload, RETRY_MS);
    }
    load().then(
      (value) => current && setState({ key, value }),
      (error) => current && fail(error),
    );
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [key, attempt]);
  return { ...(state.key === key && state), reload };
}
