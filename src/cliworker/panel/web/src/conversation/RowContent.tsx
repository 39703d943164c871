import { t } from "../i18n";
import { Markdown } from "../markdown/Markdown";
import { answerName, questionTitle } from "../questions/wording";
import { CopyButton } from "../ui/CopyButton";
import { Fold } from "../ui/Fold";
import { Output } from "../ui/Output";
import { Prompt } from "./Prompt";
import type { Row } from "./rows";
import { StepLine } from "./StepLine";
import { Verdict } from "./Verdict";

export function RowContent({ row, onChanges }: { row: Row; onChanges(run: number): void }) {
  const text = row.text ?? "";
  const folded = (title: string) => (
    <Fold class="line" summary={<span class="line-title">{title}</span>}>
      <Output text={text} />
    </Fold>
  );
  switch (row.kind) {
    case "prompt":
      return <Prompt text={text} />;
    case "text":
      return (
        <>
          <Markdown text={text} />
          <CopyButton text={text.trim()} label={t("Copy the reply")} />
        </>
      );
    case "step":
      return <StepLine step={row.step!} />;
    case "end":
      return <Verdict result={row.result!} onChanges={() => onChanges(row.run)} />;
    case "thought":
      return folded(t("Thinking"));
    case "packet":
      return folded(t("Sent with the prompt"));
    case "noise":
      return folded(t("Other output of the CLI"));
    case "question":
      return folded(questionTitle(text.split("\n", 1)[0]!));
    case "answer":
      return <p class="aside plain">{t("Answer: {answer}", { answer: answerName(text) })}</p>;
    case "denial":
      return <p class="aside plain">{t("Denied: {action}", { action: text })}</p>;
    case "note":
      return <p class="aside plain">{text}</p>;
  }
}
