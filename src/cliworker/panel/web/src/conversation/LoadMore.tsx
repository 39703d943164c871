import { useEffect, useRef } from "preact/hooks";
import { useAction } from "../hooks/useAction";
import { Problem } from "../ui/Problem";

interface Props {
  label: string;
  /** The row beside it. When that changes, the button may still be in view. */
  edge: unknown;
  load(): Promise<void>;
}

/** Presses itself when it scrolls into view. */
export function LoadMore({ label, edge, load }: Props) {
  const button = useRef<HTMLButtonElement>(null);
  const action = useAction();
  const press = () => action.run(load);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.at(-1)!.isIntersecting && press(),
    );
    observer.observe(button.current!);
    return () => observer.disconnect();
  }, [edge]);
  return (
    <>
      <button ref={button} type="button" class="button more" onClick={press}>
        {label}
      </button>
      <Problem error={action.error} reload={press} />
    </>
  );
}
