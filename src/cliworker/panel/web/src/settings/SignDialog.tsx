import { useEffect, useRef, useState } from "preact/hooks";
import type { Failure } from "../contract";
import { t } from "../i18n";
import type { Health } from "../model";
import { usePanel } from "../panel";
import { Dialog } from "../ui/Dialog";
import { Problem } from "../ui/Problem";
import type { Progress } from "./terminal";

export type Sign = "login" | "logout";

/** Closing it ends the flow. A lost connection does too, and never starts it again. */
export function SignDialog({
  cli,
  action,
  onClose,
}: {
  cli: Health;
  action: Sign;
  onClose(): void;
}) {
  const { gateway } = usePanel();
  const screen = useRef<HTMLDivElement>(null);
  const [{ waits_for, exit }, setProgress] = useState<Progress>({});
  const [error, setError] = useState<Failure>();
  useEffect(() => {
    const flow = { cli: cli.cli, action };
    // Imported late, so that xterm.js costs nothing until it is needed.
    const opened = import("./terminal").then(({ runFlow }) =>
      runFlow(screen.current!, gateway.context, flow, setProgress, setError),
    );
    return () => void opened.then((close) => close());
  }, []);
  const status = waits_for
    ? t("Waiting for {names} to end.", { names: waits_for.join(", ") })
    : exit === undefined
      ? t("This is the CLI's own flow, and is not recorded. Shift+Tab leaves the terminal.")
      : t(exit ? "It ended with exit code {code}." : "Finished. You can close this.", {
          code: exit,
        });
  return (
    <Dialog
      wide
      title={t(action === "login" ? "Log in to {name}" : "Log out of {name}", { name: cli.title })}
      onClose={onClose}
    >
      <div class="stack">
        <div class="terminal-frame" hidden={Boolean(error)}>
          <div ref={screen} />
        </div>
        {error ? <Problem error={error} /> : <small role="status">{status}</small>}
      </div>
    </Dialog>
  );
}
