import { useState } from "preact/hooks";
import { Composer } from "../composer/Composer";
import type { Message } from "../composer/drafts";
import { t } from "../i18n";
import type { Health, Result, Worker } from "../model";
import { usePanel } from "../panel";
import { Select } from "../ui/Select";
import { Switch } from "../ui/Switch";
import { TextField } from "../ui/TextField";
import { Rivals } from "./Rivals";
import { DEFAULTS, SelectionFields, withNulls } from "./SelectionFields";

interface Started {
  workers: string[];
  refused: Record<string, string>;
}

export function StartForm({ clis }: { clis: Health[] }) {
  const { gateway, show } = usePanel();
  const [cli, setCli] = useState(clis[0]!);
  const [selection, setSelection] = useState(DEFAULTS);
  const [name, setName] = useState("");
  const [isolate, setIsolate] = useState(false);
  const [rivals, setRivals] = useState<string[]>([]);
  const comparing = rivals.length > 0;

  async function start(message: Message): Promise<Started> {
    if (comparing) {
      const shared = withNulls({ access: selection.access, role: selection.role });
      return gateway.call("comparisons.start", {
        ...message,
        ...shared,
        clis: [cli.cli, ...rivals],
      });
    }
    const request = {
      ...message,
      ...withNulls(selection),
      cli: cli.cli,
      name: name.trim() || null,
      isolate,
    };
    return { workers: [(await gateway.call<Result>("runs.start", request)).worker], refused: {} };
  }

  async function deliver(message: Message) {
    const { workers, refused } = await start(message);
    // It has started, so no failure from here on may keep the draft.
    gateway.call<Worker>("overview.worker", { worker: workers[0] }).then(
      (worker) =>
        show({ page: "worker", worker, tab: comparing ? "comparison" : "conversation", refused }),
      () => show({ page: "overview" }),
    );
  }

  function pickCli(id: string) {
    setCli(clis.find((each) => each.cli === id)!);
    setSelection({ ...DEFAULTS, role: selection.role });
    setRivals(rivals.filter((each) => each !== id));
  }

  return (
    <div class="column stack form">
      <div class="field-grid">
        <Select
          label="CLI"
          value={cli.cli}
          options={clis.map((each) => [each.cli, each.title])}
          onChange={pickCli}
        />
        {!comparing && (
          <TextField label={t("Name")} placeholder={t("Optional")} value={name} onInput={setName} />
        )}
      </div>
      <SelectionFields
        cli={cli}
        value={selection}
        onChange={setSelection}
        without={comparing ? "model" : undefined}
      />
      {!comparing && (
        <Switch
          label={t("Work in a private copy")}
          hint={t("Your files stay as they are until you apply its work.")}
          on={isolate}
          onChange={setIsolate}
        />
      )}
      <Rivals clis={clis.filter((each) => each !== cli)} chosen={rivals} onChange={setRivals} />
      <Composer
        draftKey="new"
        placeholder={t("What should it do?")}
        sendLabel={t("Start")}
        deliver={deliver}
      />
    </div>
  );
}
