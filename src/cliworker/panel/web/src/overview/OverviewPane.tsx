import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n";
import { usePanel, type View } from "../panel";
import { IconButton } from "../ui/IconButton";
import { Loaded } from "../ui/Loaded";
import { Filters } from "./Filters";
import { QuotaBar } from "./QuotaBar";
import type { Listing } from "./useOverview";
import { WorkerList } from "./WorkerList";

export function OverviewPane({ overview, link, query, refine, view }: Listing & { view: View }) {
  const { show } = usePanel();
  const pane = useFocusOnReturn(view);
  const opened = view.page === "worker" ? view.worker.id : undefined;
  return (
    <section ref={pane} class="overview" aria-label={t("Workers")}>
      <div class="bar">
        <h2 class="bar-title" tabIndex={-1}>
          {t(query.trash ? "Trash" : "Workers")}
        </h2>
        <IconButton
          icon="trash"
          label={t("Trash")}
          aria-pressed={query.trash}
          onClick={() => refine({ trash: !query.trash, filter: "all" })}
        />
        <IconButton
          icon="settings"
          label={t("Settings")}
          onClick={() => show({ page: "settings" })}
        />
        <IconButton
          class="primary"
          icon="plus"
          label={t("New worker")}
          onClick={() => show({ page: "start" })}
        />
      </div>
      <Filters query={query} refine={refine} />
      <div class="scroll">
        <Loaded from={{ ...link, value: overview }}>
          {(value) => <WorkerList overview={value} query={query} refine={refine} opened={opened} />}
        </Loaded>
      </div>
      {overview && <QuotaBar overview={overview} />}
    </section>
  );
}

/** Going back puts the focus on the row that was opened. */
function useFocusOnReturn(view: View) {
  const pane = useRef<HTMLElement>(null);
  const previous = useRef(view);
  useLayoutEffect(() => {
    const left = previous.current;
    previous.current = view;
    if (view.page !== "overview" || left === view) return;
    const find = (selector: string) => pane.current!.querySelector<HTMLElement>(selector);
    const row = left.page === "worker" ? find(`[data-worker="${left.worker.id}"]`) : null;
    (row ?? find("h2"))?.focus();
  }, [view]);
  return pane;
}
