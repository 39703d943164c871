import { t, type Text } from "../i18n";
import type { Step } from "../model";
import { Fold } from "../ui/Fold";
import { Icon } from "../ui/Icon";
import { Output } from "../ui/Output";

const STATUS: Record<Step["status"], Text | undefined> = {
  running: "Running",
  done: undefined,
  failed: "Failed",
  denied: "Denied",
  unknown: "No result",
};

export function StepLine({ step: { kind, title, status, paths, output } }: { step: Step }) {
  const word = STATUS[status];
  const heading = [title, ...paths.filter((path) => !title.includes(path))].filter(Boolean);
  const summary = (
    <>
      <Icon name={kind} />
      <span class={kind === "command" ? "line-title mono" : "line-title"}>
        {heading[0]?.slice(0, 300) ?? t("Tool")}
      </span>
      {word && <span data-state={status}>{t(word)}</span>}
    </>
  );
  return (
    <Fold class="line" summary={summary}>
      <Output text={`${heading.join("\n")}\n\n${output ?? ""}`} />
    </Fold>
  );
}
