interface Props {
  label: string;
  value: string;
  onInput(value: string): void;
  placeholder?: string;
  required?: boolean;
  /** Without a border or a visible label, for a toolbar. */
  quiet?: boolean;
  /** More than one line. */
  rows?: number;
}

export function TextField({ label, onInput, rows, quiet, ...rest }: Props) {
  const input = (event: Event) => onInput((event.target as HTMLInputElement).value);
  if (quiet)
    return <input type="text" class="quiet-input" aria-label={label} onInput={input} {...rest} />;
  return (
    <label class="field">
      <span>{label}</span>
      {rows ? (
        <textarea rows={rows} onInput={input} {...rest} />
      ) : (
        <input type="text" spellcheck={false} onInput={input} {...rest} />
      )}
    </label>
  );
}
