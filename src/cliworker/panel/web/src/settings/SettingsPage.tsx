import { useState } from "preact/hooks";
import { t } from "../i18n";
import { Page } from "../ui/Page";
import { Segments } from "../ui/Segments";
import type { Options } from "../ui/Select";
import { Clis } from "./Clis";
import { Lanes } from "./Lanes";
import { Project } from "./Project";
import { Roles } from "./Roles";

const SECTIONS = { clis: Clis, roles: Roles, lanes: Lanes, project: Project };

export function SettingsPage() {
  const [section, setSection] = useState<keyof typeof SECTIONS>("clis");
  const options: Options<typeof section> = [
    ["clis", t("CLIs")],
    ["roles", t("Roles")],
    ["lanes", t("Lanes")],
    ["project", t("Project")],
  ];
  const Section = SECTIONS[section];
  return (
    <Page title={t("Settings")}>
      <div class="tab-bar">
        <Segments
          class="tabs"
          label={t("View")}
          value={section}
          options={options}
          onChange={setSection}
        />
      </div>
      <div class="scroll">
        <div class="column stack form">
          <Section />
        </div>
      </div>
    </Page>
  );
}
