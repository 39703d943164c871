import { useState } from "preact/hooks";
import { dotted } from "../format";
import { useLoad } from "../hooks/useLoad";
import { t } from "../i18n";
import type { Model } from "../model";
import { usePanel } from "../panel";
import { Loaded } from "../ui/Loaded";

export function ModelList({ cli }: { cli: string }) {
  const { gateway } = usePanel();
  const [refreshes, setRefreshes] = useState(0);
  const catalog = useLoad(`${cli} ${refreshes}`, () =>
    gateway.call<{ models: Model[] }>("clis.models", { cli, refresh: refreshes > 0 }),
  );
  return (
    <div class="models">
      <Loaded from={catalog}>
        {({ models }) => (
          <ul>
            {models.length === 0 && (
              <li class="muted">
                {t("This CLI does not list its models, so any name is passed on.")}
              </li>
            )}
            {models.map((model) => (
              <li key={model.id}>
                <span class="mono">{model.id}</span>{" "}
                {model.default && <span class="tag">{t("Default")}</span>}{" "}
                <small>{dotted(...model.efforts)}</small>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <button type="button" class="link" onClick={() => setRefreshes(refreshes + 1)}>
        {t("Refresh")}
      </button>
    </div>
  );
}
