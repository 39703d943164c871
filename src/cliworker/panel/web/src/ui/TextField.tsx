interface Props {
  label: string;
  value: string;
  onInput(value: string): void;
  placeholder?: string;
  required?: boolean;
  readOnly?: boolean;
  /** More than one line. */
  rows?: number;
}

export function TextField({ label, onInput, rows, ...rest }: Props) {
  const input = (event: Event) => onInput((event.target as HTMLInputElement).value);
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
