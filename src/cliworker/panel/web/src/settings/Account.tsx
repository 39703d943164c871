import { useState } from "preact/hooks";
import { dotted } from "../format";
import { useLoad } from "../hooks/useLoad";
import { t, type Text } from "../i18n";
import type { Health } from "../model";
import { usePanel } from "../panel";
import { Loaded } from "../ui/Loaded";
import { SignDialog, type Sign } from "./SignDialog";

export function Account({ cli }: { cli: Health }) {
  const { gateway } = usePanel();
  const [signing, setSigning] = useState<Sign>();
  const health = useLoad(cli.cli, async () => {
    const report = await gateway.call<{ clis: Health[] }>("clis.doctor", { clis: [cli.cli] });
    return report.clis[0]!;
  });
  function close() {
    setSigning(undefined);
    health.reload();
  }
  const button = (action: Sign, label: string) => (
    <button type="button" class="button" onClick={() => setSigning(action)}>
      {label}
    </button>
  );
  return (
    <>
      <Loaded from={health}>
        {(found) => (
          <div>
            <div class="toolbar">
              <span>{t(loginState(found))}</span>
              {found.logged_in !== false && button("logout", t("Log out"))}
              {(!found.logged_in || found.auth === "api-key") && button("login", t("Log in"))}
            </div>
            <small>{details(found)}</small>
          </div>
        )}
      </Loaded>
      {signing && <SignDialog cli={cli} action={signing} onClose={close} />}
    </>
  );
}

function loginState({ logged_in, auth }: Health): Text {
  if (logged_in === null) return "Login state unknown";
  if (!logged_in) return "Not logged in";
  return auth === "api-key" ? "Uses an API key" : "Logged in";
}

/** When it is logged out, the message only names the command that the button runs. */
function details({ account, version, logged_in, message }: Health): string {
  return dotted(
    account,
    version && t("Version {version}", { version }),
    logged_in !== false && message,
  );
}
