import { useLayoutEffect, useState } from "preact/hooks";
import type { Failure } from "../contract";

export interface Load<T> {
  value?: T;
  error?: Failure;
  /** The old value stays until the new one arrives. */
  reload(): void;
}

/** The value for `key`. An answer that comes after the key has changed is dropped. */
export function useLoad<T>(key: string, load: () => Promise<T>): Load<T> {
  const [state, setState] = useState<{ key?: string; value?: T; error?: Failure }>({});
  const [attempt, setAttempt] = useState(0);
  useLayoutEffect(() => {
    let current = true;
    load().then(
      (value) => current && setState({ key, value }),
      (error) => current && setState({ key, error }),
    );
    return () => void (current = false);
  }, [key, attempt]);
  return { ...(state.key === key && state), reload: () => setAttempt((count) => count + 1) };
}
