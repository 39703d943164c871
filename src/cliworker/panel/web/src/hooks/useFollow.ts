import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { UNREACHABLE, type Failure, type Stream } from "../contract";

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;

export interface Link {
  lost?: boolean;
  error?: Failure;
  reload(): void;
}

/**
 * Keeps a stream open, and opens it anew after a lost connection or a change of `key`.
 * A hidden page holds none, as all the tabs of a browser share six connections to a host.
 */
export function useFollow<T>(
  key: string | undefined,
  open: (onItem: (item: unknown) => void) => Stream,
  onItem: (item: T) => void,
  { ends = false } = {},
): Link {
  const [state, setState] = useState<Omit<Link, "reload">>({});
  const [attempt, setAttempt] = useState(0);
  const visible = useVisible();

  useLayoutEffect(() => {
    if (key === undefined || !visible) return;
    let [current, delay, timer] = [true, FIRST_RETRY_MS, 0];
    let stream: Stream;

    function connect() {
      stream = open(receive);
      stream.done.then(() => ends || retry(), fail);
    }
    function receive(item: unknown) {
      if (!current) return;
      delay = FIRST_RETRY_MS;
      setState((before) => (before.lost || before.error ? {} : before));
      onItem(item as T);
    }
    function fail(error: Failure) {
      if (error.code === UNREACHABLE) retry();
      else if (current) setState({ error });
    }
    function retry() {
      if (!current) return;
      setState({ lost: true });
      timer = setTimeout(connect, delay);
      delay = Math.min(delay * 2, LAST_RETRY_MS);
    }

    connect();
    return () => {
      current = false;
      clearTimeout(timer);
      stream.close();
    };
  }, [key, visible, attempt]);

  return { ...state, reload: () => setAttempt((count) => count + 1) };
}

function useVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = () => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", update);
    update();
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return visible;
}
