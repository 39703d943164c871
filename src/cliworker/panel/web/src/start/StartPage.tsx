import { folderName } from "../format";
import { t } from "../i18n";
import { usePanel } from "../panel";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { StartForm } from "./StartForm";
import { useReadyClis } from "./useReadyClis";

export function StartPage() {
  const { project, show } = usePanel();
  const toSettings = (
    <button type="button" class="button" onClick={() => show({ page: "settings" })}>
      {t("Open settings")}
    </button>
  );
  const none = (
    <Empty icon="command" title={t("No CLI is ready")} action={toSettings}>
      {t("Settings says what each one still needs.")}
    </Empty>
  );
  const place = project && (
    <span title={project}>{t("In {project}", { project: folderName(project) })}</span>
  );
  return (
    <Page title={t("New worker")} subtitle={place}>
      <div class="scroll">
        <Loaded from={useReadyClis()}>
          {(clis) => (clis.length ? <StartForm clis={clis} /> : none)}
        </Loaded>
      </div>
    </Page>
  );
}
