import { useState } from "preact/hooks";
import { dotted } from "../format";
import { useLoad } from "../hooks/useLoad";
import { t } from "../i18n";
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
        {({ logged_in, auth, account, version, message }) => (
          <div class="toolbar">
            <div>
              <div>
                {dotted(
                  t(
                    logged_in === null
                      ? "Login state unknown"
                      : !logged_in
                        ? "Not logged in"
                        : auth === "api-key"
                          ? "Uses an API key"
                          : "Logged in",
                  ),
                  account,
                )}
              </div>
              <small>
                {dotted(
                  version && t("Version {version}", { version }),
                  logged_in !== false && message,
                )}
              </small>
            </div>
            {logged_in !== false && button("logout", t("Log out"))}
            {(!logged_in || auth === "api-key") && button("login", t("Log in"))}
          </div>
        )}
      </Loaded>
      {signing && <SignDialog cli={cli} action={signing} onClose={close} />}
    </>
  );
}
