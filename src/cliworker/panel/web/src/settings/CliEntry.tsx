import { useAction } from "../hooks/useAction";
import { t, type Text } from "../i18n";
import type { Health } from "../model";
import { usePanel } from "../panel";
import { Fold } from "../ui/Fold";
import { Problem } from "../ui/Problem";
import { Switch } from "../ui/Switch";
import { Account } from "./Account";
import { CliPath } from "./CliPath";
import { ModelList } from "./ModelList";
import { ProjectDefaults } from "./ProjectDefaults";

const STATES: Record<Health["state"], Text> = {
  ready: "Installed",
  "needs-login": "Not logged in",
  "cli-missing": "Not found",
  "not-installed": "No adapter",
  disabled: "Off",
  broken: "Broken",
};

export function CliEntry({ cli, onChange }: { cli: Health; onChange(): void }) {
  const { gateway } = usePanel();
  const action = useAction();
  const enable = (value: boolean) =>
    action.run(() =>
      gateway.call("config.set", { key: ["cli", cli.cli, "enabled"], value }).then(onChange),
    );
  const summary = (
    <>
      <strong class="line-title">{cli.title}</strong>
      <span class="muted" data-state={cli.state}>
        {t(STATES[cli.state])}
      </span>
    </>
  );
  const control = cli.state !== "not-installed" && (
    <Switch
      label={t("Use {name}", { name: cli.title })}
      on={cli.state !== "disabled"}
      onChange={enable}
    />
  );
  const ready = cli.state === "ready";
  return (
    <div role="group" aria-label={cli.title}>
      <Fold class="entry" summary={summary} aside={control}>
        <div class="stack">
          {ready ? (
            <Account key={cli.command?.join()} cli={cli} />
          ) : (
            <p class="plain muted">{cli.message}</p>
          )}
          {(ready || cli.state === "cli-missing") && <CliPath cli={cli} onChange={onChange} />}
          {ready && <ProjectDefaults cli={cli} />}
          {ready && (
            <Fold class="line" summary={t("Models")}>
              <ModelList cli={cli.cli} />
            </Fold>
          )}
        </div>
      </Fold>
      <Problem error={action.error} />
    </div>
  );
}
