import type { ComponentChildren } from "preact";
import type { Load } from "../hooks/useLoad";
import { t } from "../i18n";
import { Problem } from "./Problem";

interface Props<T> {
  from: Load<T>;
  children(value: T): ComponentChildren;
}

export function Loaded<T>({ from: { value, error, reload }, children }: Props<T>) {
  if (error) return <Problem error={error} reload={reload} />;
  if (value !== undefined) return <>{children(value)}</>;
  return (
    <p class="loading" role="status">
      {t("Loading…")}
    </p>
  );
}
