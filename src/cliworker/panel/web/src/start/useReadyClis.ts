import { useLoad, type Load } from "../hooks/useLoad";
import type { Health } from "../model";
import { usePanel } from "../panel";

export function useReadyClis(): Load<Health[]> {
  const { gateway } = usePanel();
  return useLoad("", async () => {
    const clis = await gateway.call<Health[]>("clis.list");
    return clis.filter((cli) => cli.state === "ready");
  });
}
