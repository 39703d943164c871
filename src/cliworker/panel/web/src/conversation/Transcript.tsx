import type { ComponentChildren } from "preact";
import { useCell } from "../cell";
import { useAction } from "../hooks/useAction";
import { t } from "../i18n";
import { Icon } from "../ui/Icon";
import { Problem } from "../ui/Problem";
import type { History } from "./history";
import { LoadMore } from "./LoadMore";
import { RowList } from "./RowList";
import { useScroll } from "./useScroll";

interface Props {
  history: History;
  onChanges(run: number): void;
  /** What comes after the latest row. */
  children: ComponentChildren;
}

export function Transcript({ history, onChanges, children }: Props) {
  const excerpt = useCell(history.excerpt);
  const { scroller, following, follow, onScroll } = useScroll(history, excerpt);
  const jump = useAction();
  async function toLatest() {
    if (excerpt.hasLater) await history.showLatest();
    follow();
  }
  return (
    <div class="transcript">
      <div
        ref={scroller}
        class="scroll"
        role="region"
        aria-label={t("Conversation")}
        tabIndex={0}
        onScroll={onScroll}
      >
        <div class="column rows">
          {excerpt.hasEarlier && (
            <LoadMore
              label={t("Show earlier")}
              edge={excerpt.rows[0]}
              load={() => history.showEarlier()}
            />
          )}
          <RowList rows={excerpt.rows} onChanges={onChanges} />
          {excerpt.hasLater ? (
            <LoadMore
              label={t("Show later")}
              edge={excerpt.rows.at(-1)}
              load={() => history.showLater()}
            />
          ) : (
            children
          )}
          <Problem error={jump.error} reload={() => jump.run(toLatest)} />
        </div>
      </div>
      {(!following || excerpt.hasLater) && (
        <button type="button" class="button latest" onClick={() => jump.run(toLatest)}>
          <Icon name="down" />
          {t("Back to latest")}
        </button>
      )}
    </div>
  );
}
