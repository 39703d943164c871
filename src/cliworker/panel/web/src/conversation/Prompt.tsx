import { useState } from "preact/hooks";
import { t } from "../i18n";

const SHOWN_CHARS = 1200;

export function Prompt({ text, unsent }: { text: string; unsent?: boolean }) {
  const [whole, setWhole] = useState(text.length <= SHOWN_CHARS);
  return (
    <div class={unsent ? "plain bubble unsent" : "plain bubble"}>
      {whole ? text : `${text.slice(0, SHOWN_CHARS)}… `}
      {!whole && (
        <button type="button" class="link" onClick={() => setWhole(true)}>
          {t("Show more")}
        </button>
      )}
    </div>
  );
}
