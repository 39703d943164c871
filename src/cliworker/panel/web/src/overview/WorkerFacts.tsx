import { dotted, folderName } from "../format";
import { t } from "../i18n";
import type { Worker } from "../model";
import { usePanel } from "../panel";
import { CopyButton } from "../ui/CopyButton";

/** Its name, its model and effort, and its project if that is another. */
export function WorkerFacts({ worker }: { worker: Worker }) {
  const elsewhere = usePanel().directoryOf(worker);
  const { model, effort } = worker.run ?? worker.selection;
  const facts = dotted(elsewhere && folderName(elsewhere), model, effort);
  return (
    <>
      <CopyButton inline text={worker.name} label={t("Copy the name")} />
      {facts && (
        <span class="facts" title={facts}>
          · {facts}
        </span>
      )}
    </>
  );
}
