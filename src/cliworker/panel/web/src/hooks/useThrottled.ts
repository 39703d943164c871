import { useEffect, useRef, useState } from "preact/hooks";

/** `value`, changing at most once in `milliseconds`, and always ending on the latest. */
export function useThrottled<T>(value: T, milliseconds: number): T {
  const shown = useRef({ value, at: 0 });
  const [, wake] = useState({});
  const wait = shown.current.at + milliseconds - Date.now();
  if (value !== shown.current.value && wait <= 0) shown.current = { value, at: Date.now() };
  const behind = value !== shown.current.value;
  useEffect(() => {
    if (!behind) return;
    const timer = setTimeout(() => wake({}), wait);
    return () => clearTimeout(timer);
  });
  return shown.current.value;
}
