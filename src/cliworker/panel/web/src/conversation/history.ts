import { Cell } from "../cell";
import type { WorkerEvent } from "../model";
import { join, mayBeCut, room, rowsOf, type Row } from "./rows";

const PAGE = 200;
const PAGES_TO_COMPLETE = 25;

export interface Excerpt {
  rows: Row[];
  hasEarlier: boolean;
  hasLater: boolean;
}

/** The part of a worker's events that is on the page: one stretch, with no gap and no repeat. */
export class History {
  readonly excerpt = new Cell<Excerpt>({ rows: [], hasEarlier: false, hasLater: false });
  /** The newest event that is known, on the page or not. The live stream goes on from it. */
  newest = 0;
  /** The reader is at the end, so old rows may give way to new ones. */
  following = true;
  private rows: Row[] = [];
  private last = 0;

  /** `page` gives the events just before a number; without one, the last. */
  constructor(private page: (before?: number) => Promise<WorkerEvent[]>) {}

  async showLatest(): Promise<void> {
    const events = await this.page();
    const last = events.at(-1)?.seq ?? 0;
    const missed = this.newest > last;
    this.following = true;
    this.show(join([], rowsOf(events), "older"), last);
    if (missed) await this.showLater();
  }

  /** Markdown that is cut in the middle reads wrongly, so find where the first text begins. */
  async completeFirstRow(): Promise<void> {
    for (let pages = 0; pages < PAGES_TO_COMPLETE && this.isShortAndCut(); pages++) {
      await this.showEarlier();
    }
  }

  async showEarlier(): Promise<void> {
    const first = this.rows[0]?.seq;
    const events = await this.page(first);
    if (first !== this.rows[0]?.seq) return;
    const rows = join(rowsOf(events), this.rows, "newer");
    this.showFirstThatFit(rows, this.last);
  }

  async showLater(): Promise<void> {
    const last = this.last;
    let events = await this.page(last + PAGE + 1);
    // Large events shorten a page at its beginning.
    while (events[0] && events[0].seq > last + 1) events = await this.page(events[0].seq);
    this.append(events, true);
  }

  receive(events: WorkerEvent[]): void {
    if (events.length === 0) return;
    this.newest = Math.max(this.newest, events.at(-1)!.seq);
    this.append(events, this.following);
  }

  private append(events: WorkerEvent[], mayDropOld: boolean): void {
    const fresh = events.filter((event) => event.seq > this.last);
    if (fresh[0]?.seq !== this.last + 1) return this.show(this.rows, this.last);
    const rows = join(this.rows, rowsOf(fresh), "older");
    const last = fresh.at(-1)!.seq;
    if (mayDropOld) this.show(rows.slice(-room(rows.toReversed())), last);
    else this.showFirstThatFit(rows, last);
  }

  private showFirstThatFit(rows: Row[], last: number): void {
    const kept = room(rows);
    this.show(rows.slice(0, kept), kept < rows.length ? rows[kept]!.seq - 1 : last);
  }

  private show(rows: Row[], last: number): void {
    [this.rows, this.last, this.newest] = [rows, last, Math.max(this.newest, last)];
    this.excerpt.set({ rows, hasEarlier: (rows[0]?.seq ?? 1) > 1, hasLater: last < this.newest });
  }

  private isShortAndCut(): boolean {
    return this.excerpt.value.hasEarlier && this.rows.length < 10 && mayBeCut(this.rows[0]);
  }
}
