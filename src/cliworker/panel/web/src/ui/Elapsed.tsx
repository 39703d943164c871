import { useEffect, useState } from "preact/hooks";
import { duration } from "../format";
import { isActive, type RunSummary } from "../model";

export function Elapsed({ run }: { run: RunSummary }) {
  const since = isActive(run.state) ? run.started_at : null;
  const [, tick] = useState(0);
  useEffect(() => {
    if (since === null) return;
    const timer = setInterval(() => tick(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [since]);
  const seconds = since === null ? run.seconds : Date.now() / 1000 - since;
  return seconds === null ? null : <span class="elapsed">{duration(seconds)}</span>;
}
