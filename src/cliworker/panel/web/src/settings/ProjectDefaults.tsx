import { useState } from "preact/hooks";
import { useAction } from "../hooks/useAction";
import { useLoad } from "../hooks/useLoad";
import { t } from "../i18n";
import type { Access, Health } from "../model";
import { usePanel } from "../panel";
import { SelectionFields, withNulls, type Selection } from "../start/SelectionFields";
import { Loaded } from "../ui/Loaded";
import { Problem } from "../ui/Problem";

type Saved = Record<"model" | "effort" | "role", string | null> & { access: Access | null };

export function ProjectDefaults({ cli }: { cli: Health }) {
  const { gateway } = usePanel();
  const saved = useLoad(cli.cli, () => gateway.call<Saved>("choices.get", { cli: cli.cli }));
  const [edited, setEdited] = useState<Selection>();
  const [changed, setChanged] = useState(false);
  const action = useAction();
  const save = () =>
    gateway
      .call("choices.put", { cli: cli.cli, ...withNulls(edited!) })
      .then(() => setChanged(false));
  function edit(selection: Selection) {
    setEdited(selection);
    setChanged(true);
  }
  return (
    <section class="stack" aria-label={t("Defaults in this project")}>
      <h3>{t("Defaults in this project")}</h3>
      <Loaded from={saved}>
        {({ model, effort, role, access }) => (
          <SelectionFields
            cli={cli}
            value={
              edited ?? {
                model: model ?? "",
                effort: effort ?? "",
                role: role ?? "",
                access: access ?? "",
              }
            }
            onChange={edit}
          />
        )}
      </Loaded>
      <Problem error={action.error} />
      {changed && (
        <div class="buttons">
          <button type="button" class="button primary" onClick={() => action.run(save)}>
            {t("Save defaults")}
          </button>
        </div>
      )}
    </section>
  );
}
