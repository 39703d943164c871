import { t } from "../i18n";
import { usePanel } from "../panel";
import { Empty } from "../ui/Empty";
import type { Listing } from "./useOverview";

export function NoWorkers({ query, refine }: Pick<Listing, "query" | "refine">) {
  const { show, gateway } = usePanel();
  if (query.search || query.filter !== "all") {
    const clear = (
      <button type="button" class="button" onClick={() => refine({ search: "", filter: "all" })}>
        {t("Clear filters")}
      </button>
    );
    return <Empty icon="search" title={t("No worker matches")} action={clear} />;
  }
  if (query.trash) {
    return (
      <Empty icon="trash" title={t("The trash is empty")}>
        {t("Workers that you remove can be restored from here.")}
      </Empty>
    );
  }
  const start = (
    <button type="button" class="button primary" onClick={() => show({ page: "start" })}>
      {t("Start a worker")}
    </button>
  );
  return (
    <Empty icon="command" title={t("No workers yet")} action={start}>
      {gateway.context.inConversation
        ? t("Ask in the chat, as in “use Codex to fix the login bug”, or start one here.")
        : t("Give a coding CLI a task, and follow its work here.")}
    </Empty>
  );
}
