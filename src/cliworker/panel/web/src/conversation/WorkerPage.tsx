import { Changes } from "../changes/Changes";
import { Comparison } from "../changes/Comparison";
import { accessName } from "../format";
import { t } from "../i18n";
import type { Overview } from "../model";
import { WorkerFacts } from "../overview/WorkerFacts";
import { WorkerMenu } from "../overview/WorkerMenu";
import { usePanel, type Tab, type View } from "../panel";
import { Page } from "../ui/Page";
import { Segments } from "../ui/Segments";
import type { Options } from "../ui/Select";
import { StateDot } from "../ui/StateDot";
import { Conversation } from "./Conversation";

export function WorkerPage({
  view,
  overview,
}: {
  view: View & { page: "worker" };
  overview: Overview;
}) {
  const { show } = usePanel();
  const worker = overview.opened.find((each) => each.id === view.worker.id) ?? view.worker;
  const tabs: Options<Tab> = [
    ["conversation", t("Conversation")],
    ["changes", t("Changes")],
  ];
  if (worker.comparison) tabs.push(["comparison", t("Comparison")]);
  const subtitle = (
    <>
      <StateDot state={worker.run?.state} />
      <WorkerFacts worker={worker} />
    </>
  );
  return (
    <Page
      title={worker.title || worker.name}
      subtitle={subtitle}
      tools={<WorkerMenu worker={worker} />}
    >
      <div class="tab-bar">
        <Segments
          class="tabs"
          label={t("View")}
          value={view.tab}
          options={tabs}
          onChange={(tab) => show({ page: "worker", worker, tab })}
        />
        <span class="tag">{accessName(worker.selection.access)}</span>
        {worker.isolated && <span class="tag">{t("Private copy")}</span>}
      </div>
      {view.tab === "conversation" && (
        <Conversation
          worker={worker}
          steering={overview.clis[worker.cli]?.steering ?? false}
          onChanges={(run) => show({ page: "worker", worker, tab: "changes", run })}
        />
      )}
      {view.tab === "changes" && <Changes worker={worker} run={view.run} />}
      {view.tab === "comparison" && (
        <Comparison worker={worker} overview={overview} refused={view.refused} />
      )}
    </Page>
  );
}
