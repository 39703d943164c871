import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Excerpt, History } from "./history";

const AT_END_PIXELS = 24;

/** Follows new output only at the end, and otherwise keeps what is being read where it is. */
export function useScroll(history: History, excerpt: Excerpt) {
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [following, setFollowing] = useState(true);

  function moveTo(top: number) {
    scroller.current!.scrollTop = top;
    lastTop.current = scroller.current!.scrollTop;
  }

  function onScroll() {
    const { scrollTop, scrollHeight, clientHeight } = scroller.current!;
    const atEnd = scrollHeight - scrollTop - clientHeight < AT_END_PIXELS;
    // Growth also takes the end away, but only the reader scrolls upwards.
    if (atEnd) history.following = !history.excerpt.value.hasLater;
    else if (scrollTop < lastTop.current) history.following = false;
    lastTop.current = scrollTop;
    setFollowing(history.following);
  }

  function follow() {
    history.following = true;
    setFollowing(true);
    moveTo(scroller.current!.scrollHeight);
  }

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => history.following && follow());
    observer.observe(scroller.current!);
    observer.observe(scroller.current!.firstElementChild!);
    return () => observer.disconnect();
  }, []);

  useAnchor(scroller.current, excerpt.rows[0]?.seq, history.following, moveTo);
  return { scroller, following, follow, onScroll };
}

/** When rows come or go at the top, the first visible one stays in place. */
function useAnchor(
  scroller: HTMLElement | null,
  first: number | undefined,
  following: boolean,
  moveTo: (top: number) => void,
) {
  const drawn = useRef(first);
  const anchor = scroller && !following && drawn.current !== first && firstVisible(scroller);
  const before = anchor && anchor.getBoundingClientRect().bottom;
  useLayoutEffect(() => {
    drawn.current = first;
    if (!anchor || !anchor.isConnected) return;
    moveTo(scroller.scrollTop + anchor.getBoundingClientRect().bottom - (before as number));
  }, [first]);
}

function firstVisible(scroller: HTMLElement): Element | undefined {
  const { top } = scroller.getBoundingClientRect();
  return [...scroller.querySelectorAll(".row")].find(
    (row) => row.getBoundingClientRect().bottom > top,
  );
}
