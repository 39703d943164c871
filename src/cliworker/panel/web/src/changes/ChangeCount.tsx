import type { Change } from "../model";

export function ChangeCount({ changes }: { changes: Change[] }) {
  const total = (side: "added" | "removed") =>
    changes.reduce((sum, each) => sum + (each[side] ?? 0), 0);
  const [added, removed] = [total("added"), total("removed")];
  return (
    <span class="change-count">
      {added > 0 && <span class="added">+{added}</span>}
      {removed > 0 && <span class="removed">−{removed}</span>}
    </span>
  );
}
