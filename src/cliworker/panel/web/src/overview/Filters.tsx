import { t } from "../i18n";
import type { Query } from "../model";
import { usePanel } from "../panel";
import { Icon } from "../ui/Icon";
import { Segments } from "../ui/Segments";
import { Select, type Options } from "../ui/Select";
import type { Listing } from "./useOverview";

export function Filters({ query, refine }: Pick<Listing, "query" | "refine">) {
  const scopes: Options<Query["scope"]> = [
    ["conversation", t("This chat")],
    ["project", t("This project")],
    ["all", t("All projects")],
  ];
  const filters: Options<Query["filter"]> = [
    ["all", t("All")],
    ["waiting", t("Waiting")],
    ["running", t("Running")],
    ["done", t("Done")],
    ["unfinished", t("Unfinished")],
  ];
  const { inConversation } = usePanel().gateway.context;
  return (
    <div class="filters">
      <div class="search">
        <Icon name="search" />
        <input
          type="search"
          aria-label={t("Search")}
          placeholder={t("Search")}
          maxLength={200}
          value={query.search}
          onInput={(event) => refine({ search: event.currentTarget.value })}
        />
        <Select
          quiet
          label={t("Scope")}
          value={query.scope}
          options={scopes.slice(inConversation ? 0 : 1)}
          onChange={(scope) => refine({ scope })}
        />
      </div>
      {!query.trash && (
        <Segments
          label={t("State")}
          value={query.filter}
          options={filters}
          onChange={(filter) => refine({ filter })}
        />
      )}
    </div>
  );
}
