import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { useFollow } from "../hooks/useFollow";
import { useLoad } from "../hooks/useLoad";
import type { ActiveRun, Question, Worker, WorkerEvent } from "../model";
import { usePanel } from "../panel";
import { History } from "./history";

interface Batch {
  events: WorkerEvent[];
  active: ActiveRun[];
  questions: Question[];
}

/** The last page of a worker's events, and from there on whatever happens. */
export function useConversation(worker: Worker) {
  const { gateway, callOn, directoryOf } = usePanel();
  const renamed = useRef(worker);
  renamed.current = worker;
  const history = useMemo(
    () => new History((before) => callOn(renamed.current, "events.page", { before })),
    [],
  );
  const opening = useLoad("", () => history.showLatest().then(() => history));
  const [live, setLive] = useState<Omit<Batch, "events">>({ active: [], questions: [] });
  const link = useFollow<Batch>(
    opening.value && worker.name,
    (onItem) => {
      const parameters = { worker: worker.name, after: history.newest, until: "closed" };
      return gateway.context.stream("events.watch", parameters, onItem, {
        directory: directoryOf(worker),
      });
    },
    ({ events, ...rest }) => {
      history.receive(events);
      setLive(rest);
    },
  );
  // What fails here is loaded anyway, once the reader scrolls up.
  useEffect(() => void opening.value?.completeFirstRow().catch(() => {}), [opening.value]);
  return { opening, link, ...live };
}
