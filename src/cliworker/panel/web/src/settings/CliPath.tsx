import { useState } from "preact/hooks";
import { useAction } from "../hooks/useAction";
import { t } from "../i18n";
import type { Health } from "../model";
import { usePanel } from "../panel";
import { Problem } from "../ui/Problem";
import { TextField } from "../ui/TextField";
import type { Shown } from "./config";

export function CliPath({ cli, onChange }: { cli: Health; onChange(): void }) {
  const { gateway } = usePanel();
  const [typed, setTyped] = useState<string>();
  const action = useAction();

  /** Only the program is replaced: arguments that the config gives it stay. */
  async function save() {
    const { config } = await gateway.call<Shown>("config.show");
    const rest = config.cli[cli.cli]?.command?.slice(1) ?? [];
    const path = typed!.trim();
    const value = path || rest.length ? [path, ...rest] : null;
    await gateway.call("config.set", { key: ["cli", cli.cli, "command"], value });
    setTyped(undefined);
    onChange();
  }

  function submit(event: Event) {
    event.preventDefault();
    if (typed !== undefined) action.run(save);
  }

  return (
    <>
      <form class="inline-form" onSubmit={submit}>
        <TextField
          label={t("Program")}
          placeholder={t("Found on PATH")}
          value={typed ?? cli.command?.[0] ?? ""}
          onInput={setTyped}
        />
        {typed !== undefined && <button class="button primary">{t("Save")}</button>}
      </form>
      <Problem error={action.error} />
    </>
  );
}
