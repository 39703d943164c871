import { useMemo } from "preact/hooks";
import { useLoad } from "../hooks/useLoad";
import type { Health } from "../model";
import { usePanel } from "../panel";
import { Loaded } from "../ui/Loaded";
import { CliEntry } from "./CliEntry";

const ORDER: Health["state"][] = [
  "ready",
  "needs-login",
  "broken",
  "disabled",
  "cli-missing",
  "not-installed",
];

export function Clis() {
  const { gateway } = usePanel();
  const load = useLoad("", () => gateway.call<Health[]>("clis.list"));
  // Each keeps its first place, so that none jumps away while it is being set up.
  const places = useMemo(
    () => new Map(load.value?.map(({ cli, state }) => [cli, ORDER.indexOf(state)])),
    [Boolean(load.value)],
  );
  const place = ({ cli }: Health) => places.get(cli) ?? 0;
  return (
    <Loaded from={load}>
      {(clis) => (
        <div class="list">
          {clis
            .toSorted((a, b) => place(a) - place(b))
            .map((cli) => (
              <CliEntry key={cli.cli} cli={cli} onChange={load.reload} />
            ))}
        </div>
      )}
    </Loaded>
  );
}
