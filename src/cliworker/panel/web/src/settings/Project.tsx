import { useAction } from "../hooks/useAction";
import { useLoad } from "../hooks/useLoad";
import { t } from "../i18n";
import { usePanel } from "../panel";
import { Loaded } from "../ui/Loaded";
import { Problem } from "../ui/Problem";
import { Switch } from "../ui/Switch";
import { AllowRules } from "./AllowRules";
import type { Shown } from "./config";

export function Project() {
  const { gateway } = usePanel();
  const read = async () => (await gateway.call<Shown>("config.show")).project;
  const project = useLoad("", read);
  const action = useAction();
  const trust = (trusted: boolean) =>
    action.run(() => gateway.call("project.trust", { trusted }).then(project.reload));
  // An approval may have saved a rule since these were shown, so they are read again first.
  const changeRules = (change: (rules: string[]) => string[]) =>
    action.run(async () => {
      const value = change((await read()).allow);
      await gateway.call("config.set", { key: ["allow"], value, project: true });
      project.reload();
    });
  return (
    <Loaded from={project}>
      {({ path, trusted, allow }) => (
        <>
          <p class="plain mono muted">{path}</p>
          <Switch
            label={t("Trust this project")}
            hint={t("Lets its own CLI configuration run: hooks, MCP servers and key helpers.")}
            on={trusted === true}
            onChange={trust}
          />
          <AllowRules rules={allow} onChange={changeRules} />
          <Problem error={action.error} />
        </>
      )}
    </Loaded>
  );
}
