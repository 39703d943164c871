import type { Options } from "./Select";

interface Props<T extends string> {
  label: string;
  value: T;
  options: Options<T>;
  onChange(value: NoInfer<T>): void;
  class?: "chips" | "tabs";
}

export function Segments<T extends string>(props: Props<T>) {
  const { label, value, options, onChange, class: kind = "chips" } = props;
  return (
    <div class={kind} role="group" aria-label={label}>
      {options.map(([each, text]) => (
        <button
          key={each}
          type="button"
          aria-pressed={each === value}
          onClick={() => onChange(each)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}
