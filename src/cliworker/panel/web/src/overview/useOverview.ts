import { useState } from "preact/hooks";
import type { Context } from "../contract";
import { useFollow, type Link } from "../hooks/useFollow";
import { useThrottled } from "../hooks/useThrottled";
import type { Overview, Query } from "../model";

export const PAGE = 100;

export interface Listing {
  overview: Overview | undefined;
  link: Link;
  query: Query;
  refine(change: Partial<Query>): void;
}

/** The last overview stays on show while the next is on its way, or the connection is lost. */
export function useOverview(context: Context, opened: number | undefined): Listing {
  const [overview, setOverview] = useState<Overview>();
  const [query, setQuery] = useState<Query>({
    scope: context.inConversation ? "conversation" : context.harness === "web" ? "project" : "all",
    search: "",
    filter: "all",
    trash: false,
    limit: PAGE,
  });
  const parameters = { ...query, search: useThrottled(query.search, 150), opened };
  const link = useFollow<Overview>(
    JSON.stringify(parameters),
    (onItem) => context.stream("overview.watch", parameters, onItem),
    setOverview,
  );
  const refine = (change: Partial<Query>) => setQuery({ ...query, limit: PAGE, ...change });
  return { overview, link, query, refine };
}
