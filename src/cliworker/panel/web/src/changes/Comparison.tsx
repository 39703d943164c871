import { useState } from "preact/hooks";
import { useFollow } from "../hooks/useFollow";
import { t } from "../i18n";
import type { Overview, Question, Result, Worker } from "../model";
import { usePanel } from "../panel";
import { Loaded } from "../ui/Loaded";
import { Problem } from "../ui/Problem";
import { Entrant } from "./Entrant";

interface Standing {
  results: Result[];
  questions: Question[];
}

interface Props {
  worker: Worker;
  overview: Overview;
  /** Why a CLI did not start. */
  refused?: Record<string, string>;
}

export function Comparison({ worker, overview: { opened, clis }, refused = {} }: Props) {
  const { gateway, directoryOf } = usePanel();
  const [standing, setStanding] = useState<Standing>();
  const { comparison } = worker;
  const link = useFollow<Standing>(
    opened.map((each) => `${each.name} ${each.run?.run}`).join(),
    (onItem) =>
      gateway.context.stream("comparisons.watch", { comparison }, onItem, {
        directory: directoryOf(worker),
      }),
    setStanding,
    { ends: true },
  );
  return (
    <div class="scroll" role="region" aria-label={t("Comparison")} tabIndex={0}>
      {Object.entries(refused).map(([cli, why]) => (
        <Problem error={new Error(`${cli}: ${why}`)} />
      ))}
      <Loaded from={{ ...link, value: standing }}>
        {({ results, questions }) => (
          <div class="comparison">
            {opened.map((entrant) => (
              <Entrant
                key={entrant.id}
                worker={entrant}
                title={clis[entrant.cli]?.title ?? entrant.cli}
                result={results.find((each) => each.worker === entrant.name)}
                questions={questions.filter((each) => each.worker === entrant.id)}
              />
            ))}
          </div>
        )}
      </Loaded>
    </div>
  );
}
