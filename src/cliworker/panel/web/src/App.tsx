import { useMemo, useState } from "preact/hooks";
import { WorkerPage } from "./conversation/WorkerPage";
import type { Gateway } from "./gateway";
import { useTheme } from "./hooks/useTheme";
import { language, t } from "./i18n";
import { OverviewPane } from "./overview/OverviewPane";
import { useOverview } from "./overview/useOverview";
import { createPanel, PanelContext, type View } from "./panel";
import { QuestionDialog } from "./questions/QuestionDialog";
import { SettingsPage } from "./settings/SettingsPage";
import { StartPage } from "./start/StartPage";
import { Empty } from "./ui/Empty";

/** A wide pane shows the list beside a page; a narrow one shows one or the other. */
export function App({ gateway }: { gateway: Gateway }) {
  const [view, show] = useState<View>({ page: "overview" });
  const opened = view.page === "worker" ? view.worker.id : undefined;
  const listing = useOverview(gateway.context, opened);
  const { overview, link } = listing;
  const project = overview?.project;
  const panel = useMemo(() => createPanel(gateway, project, show), [gateway, project]);
  const theme = useTheme(gateway.context);
  return (
    <PanelContext.Provider value={panel}>
      <div
        class="panel"
        data-theme={theme}
        data-page={view.page}
        lang={language()}
        onKeyDown={keepTyping}
        onPaste={keep}
        onDrop={keep}
      >
        <div class="offline" role="status">
          {link.lost && t("Connection lost. Reconnecting…")}
        </div>
        <div class="panes">
          <OverviewPane {...listing} view={view} />
          {view.page === "worker" && overview && (
            <WorkerPage key={opened} view={view} overview={overview} />
          )}
          {view.page === "start" && <StartPage />}
          {view.page === "settings" && <SettingsPage />}
          {view.page === "overview" && (
            <div class="page">
              <Empty icon="chat" title={t("No worker selected")}>
                {t("Choose one from the list to follow its work.")}
              </Empty>
            </div>
          )}
        </div>
        <QuestionDialog open={overview?.questions ?? []} />
      </div>
    </PanelContext.Provider>
  );
}

// A host cannot see into the shadow root, and would take these for its own shortcuts and uploads.

function keep(event: Event) {
  event.stopPropagation();
}

function keepTyping(event: KeyboardEvent) {
  if (!event.ctrlKey && !event.metaKey) keep(event);
}
