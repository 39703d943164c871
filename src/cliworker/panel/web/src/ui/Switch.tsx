interface Props {
  label: string;
  on: boolean;
  onChange(on: boolean): void;
  /** Shows the label, with this beneath it. */
  hint?: string;
}

export function Switch({ label, on, onChange, hint }: Props) {
  const control = (
    <button
      type="button"
      class="switch"
      role="switch"
      aria-label={label}
      aria-checked={on}
      onClick={() => onChange(!on)}
    />
  );
  if (hint === undefined) return control;
  return (
    <label class="switch-row">
      <span>
        {label}
        <small>{hint}</small>
      </span>
      {control}
    </label>
  );
}
