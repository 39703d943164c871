import { useEffect, useState } from "preact/hooks";
import { t } from "../i18n";
import { IconButton } from "./IconButton";

interface Props {
  text: string;
  label: string;
  /** Show the text itself in place of an icon. */
  inline?: boolean;
}

export function CopyButton({ text, label, inline }: Props) {
  const [outcome, setOutcome] = useState<"Copied" | "Could not copy">();
  useEffect(() => {
    const timer = outcome && setTimeout(() => setOutcome(undefined), 1500);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      setOutcome("Could not copy");
    }
  }

  if (inline) {
    return (
      <button type="button" class="copy-text" title={label} aria-live="polite" onClick={copy}>
        {outcome ? t(outcome) : text}
      </button>
    );
  }
  const icon = !outcome ? "copy" : outcome === "Copied" ? "check" : "warning";
  return (
    <IconButton class="copy" icon={icon} label={outcome ? t(outcome) : label} onClick={copy} />
  );
}
