import { t } from "../i18n";
import { CopyButton } from "../ui/CopyButton";
import { highlight } from "./highlight";

export function CodeBlock({ code, language }: { code: string; language: string }) {
  return (
    <div class="code-block">
      <pre class="output" tabIndex={0}>
        <code>{highlight(code, language)}</code>
      </pre>
      <CopyButton text={code} label={t("Copy the code")} />
    </div>
  );
}
