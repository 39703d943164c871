import { useState } from "preact/hooks";
import { useAction } from "../hooks/useAction";
import { t } from "../i18n";
import type { Worker } from "../model";
import { usePanel } from "../panel";
import { IconButton } from "../ui/IconButton";
import { Problem } from "../ui/Problem";
import { Select, type Options } from "../ui/Select";
import { Composer } from "./Composer";
import type { Message } from "./drafts";
import { ModelPicker, type Pick } from "./ModelPicker";

type Timing = "queue" | "steer";

export function FollowUp({
  worker,
  busy,
  steering,
}: {
  worker: Worker;
  busy: boolean;
  steering: boolean;
}) {
  const { callOn } = usePanel();
  const { selection } = worker;
  const [pick, setPick] = useState<Pick>();
  const [timing, setTiming] = useState<Timing>("queue");
  const [missedTurn, setMissedTurn] = useState(false);
  const stop = useAction();
  const steer = busy && steering && timing === "steer";
  const sessionLost = !busy && worker.run?.reason === "session-lost";

  async function deliver(message: Message) {
    const changed = !busy && pick && { model: pick.model || null, effort: pick.effort };
    const request = { ...message, ...changed, steer, new_session: sessionLost };
    const { delivery } = await callOn<{ delivery: string }>(worker, "runs.followup", request);
    setMissedTurn(steer && delivery === "queued");
    if (changed) setPick(undefined);
  }

  const timings: Options<Timing> = [
    ["queue", t("Queue for later")],
    ["steer", t("Steer this turn")],
  ];
  const current = { model: selection.model ?? "", effort: selection.effort ?? "" };
  const options = busy ? (
    steering && (
      <Select quiet label={t("Delivery")} value={timing} options={timings} onChange={setTiming} />
    )
  ) : (
    <ModelPicker
      quiet
      cli={worker.cli}
      value={pick ?? current}
      fixed={selection}
      onChange={setPick}
    />
  );
  const stopButton = busy && (
    <IconButton
      class="stop"
      icon="stop"
      label={t("Stop")}
      aria-disabled={stop.busy}
      onClick={() => stop.run(() => callOn(worker, "runs.stop"))}
    />
  );
  return (
    <>
      <Problem error={stop.error} />
      {busy && missedTurn && (
        <p class="aside">{t("It could not join the running turn, so it was queued.")}</p>
      )}
      {sessionLost && (
        <p class="aside">
          {t("The session is lost. Your next prompt starts a new one, without its history.")}
        </p>
      )}
      <Composer
        draftKey={`worker ${worker.id}`}
        placeholder={t(
          steer ? "Steer the running turn…" : busy ? "Queue a follow-up…" : "Send a follow-up…",
        )}
        sendLabel={t("Send")}
        deliver={deliver}
        options={options}
        actions={stopButton}
      />
    </>
  );
}
