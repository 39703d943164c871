import { useState } from "preact/hooks";
import { useLoad } from "../hooks/useLoad";
import { t } from "../i18n";
import type { Model } from "../model";
import { usePanel } from "../panel";
import { Problem } from "../ui/Problem";
import { Select, type Options } from "../ui/Select";
import { TextField } from "../ui/TextField";

/** Empty text stands for the default. */
export interface Pick {
  model: string;
  effort: string;
}

interface Props {
  cli: string;
  value: Pick;
  onChange(value: Pick): void;
  /** In a toolbar. Listing models may start the CLI, so there it waits until it is approached. */
  quiet?: boolean;
  /** A follow-up cannot go back to the default, once a worker has left it. */
  fixed?: Partial<Record<keyof Pick, unknown>>;
}

export function ModelPicker({ cli, value: { model, effort }, onChange, quiet, fixed }: Props) {
  const { gateway } = usePanel();
  const [wanted, setWanted] = useState(!quiet);
  const catalog = useLoad(wanted ? cli : "", async () =>
    wanted ? gateway.call<{ models: Model[] }>("clis.models", { cli }) : undefined,
  );
  const models = catalog.value?.models ?? [];
  const effortsOf = (id: string) =>
    models.find((each) => (id ? each.id === id : each.default))?.efforts ?? [];
  function pickModel(id: string) {
    const efforts = effortsOf(id);
    const fallback = fixed?.effort ? efforts[0] : undefined;
    onChange({ model: id, effort: efforts.includes(effort) ? effort : (fallback ?? "") });
  }
  const shared = { quiet, onApproach: () => setWanted(true) };
  const modelOptions = options(
    model,
    models.map((each) => each.id),
    !fixed?.model && t("Default model"),
  );
  const effortOptions = options(effort, effortsOf(model), !fixed?.effort && t("Default effort"));
  return (
    <>
      {catalog.value?.models.length === 0 ? (
        <TextField
          quiet={quiet}
          label={t("Model")}
          placeholder={t("Default model")}
          value={model}
          onInput={(typed) => onChange({ model: typed, effort })}
        />
      ) : (
        <Select
          {...shared}
          label={t("Model")}
          value={model}
          options={modelOptions}
          onChange={pickModel}
        />
      )}
      {(!quiet || effort || effortOptions.length > 1) && (
        <Select
          {...shared}
          label={t("Effort")}
          value={effort}
          options={effortOptions}
          onChange={(chosen) => onChange({ model, effort: chosen })}
        />
      )}
      <Problem {...catalog} />
    </>
  );
}

function options(current: string, known: string[], unset: string | false): Options<string> {
  const named: Options<string> = [...new Set([...known, current])]
    .filter(Boolean)
    .map((id) => [id, id]);
  return unset ? [["", unset], ...named] : named;
}
