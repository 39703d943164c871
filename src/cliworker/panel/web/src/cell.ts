import { useLayoutEffect, useState } from "preact/hooks";

/** A value that outlives the components that show it. */
export class Cell<T> {
  readonly listeners = new Set<() => void>();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    this.listeners.forEach((listener) => listener());
  }
}

export function useCell<T>(cell: Cell<T>): T {
  const [, show] = useState(cell.value);
  useLayoutEffect(() => {
    const listener = () => show(() => cell.value);
    cell.listeners.add(listener);
    return () => void cell.listeners.delete(listener);
  }, [cell]);
  return cell.value;
}
