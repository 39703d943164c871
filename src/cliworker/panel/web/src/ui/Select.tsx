import { Icon } from "./Icon";

export type Options<T extends string> = (readonly [value: T, label: string])[];

interface Props<T extends string> {
  label: string;
  value: T;
  options: Options<T>;
  onChange(value: NoInfer<T>): void;
  /** Without a border or a visible label, for a toolbar. */
  quiet?: boolean;

  /** The person is about to choose. */
  onApproach?(): void;
}

export function Select<T extends string>(props: Props<T>) {
  const { label, value, options, onChange, quiet, onApproach } = props;
  return (
    <label class={quiet ? "quiet-select" : "field"} onPointerEnter={onApproach}>
      {!quiet && <span>{label}</span>}
      <span class="select">
        <select
          aria-label={label}
          value={value}

          onFocus={onApproach}
          onChange={(event) => onChange(event.currentTarget.value as T)}
        >
          {options.map(([each, text]) => (
            <option key={each} value={each}>
              {text}
            </option>
          ))}
        </select>
        <Icon name="chevron" />
      </span>
    </label>
  );
}
