import type { EventQuery, Events, EventType, JournalEvent } from "../../generated/protocol";
import { Emitter } from "../../shared/emitter";
import { opensFramesOf, type Share, type Shares } from "../tabs/shares";
import type { SiteAccess } from "../tabs/site-access";
import type { TabEvents } from "../tabs/tab-events";

const keptOfEach = 1000;

/** Where an event comes from. */
export interface Source {
  origin: string;
  /** It is a frame of another origin, whose events are given only while the user allows that origin. */
  foreign?: boolean;
}

export interface Entry {
  event: JournalEvent;
  source: Source;
  seq: number;
  changedAt: number;
}

/** The latest events of one share, as the page gave them. They are cleaned on their way out. */
export class Journal {
  readonly changed = new Emitter();
  /** When the capture last broke off, and why. */
  interruption: Pick<Events, "interruptedAt" | "interruptedBy"> = {};
  readonly #since = new Date().toISOString();
  readonly #kept: Record<EventType, Entry[]> = { console: [], network: [], navigation: [], dom: [] };
  readonly #dropped: Record<EventType, number> = { console: 0, network: 0, navigation: 0, dom: 0 };
  /** From the clock, so that a cursor stays good when the worker starts again. */
  #seq = Date.now() * 1000;
  /** How far a stream has read, and how many events were dropped before it could. */
  #stream = { cursor: Number.POSITIVE_INFINITY, missed: 0 };

  constructor(
    private readonly share: Share,
    private readonly sites: SiteAccess,
  ) {}

  add(event: Omit<JournalEvent, "time">, at = Date.now(), source: Source = { origin: this.share.origin }): Entry {
    const { origin } = source;
    const entry = { event: { ...event, origin, time: new Date(at).toISOString() }, source, seq: 0, changedAt: 0 };
    // Or it could be read once the user has allowed the site again.
    if (this.sites.isBarred(this.share)) return entry;
    const kept = this.#kept[event.type];
    const oldest = kept.push(entry) > keptOfEach ? kept.shift() : undefined;
    if (oldest) this.#dropped[event.type]++;
    if (oldest && oldest.seq > this.#stream.cursor) this.#stream.missed++;
    this.touch(entry);
    return entry;
  }

  /** Counts events that were dropped before they got here. */
  skip(type: EventType, count: number): void {
    this.#dropped[type] += count;
    if (Number.isFinite(this.#stream.cursor)) this.#stream.missed += count;
  }

  /** Makes an event that has changed new again. */
  touch(entry: Entry): void {
    entry.seq = ++this.#seq;
    entry.changedAt = Date.now();
    this.changed.emit();
  }

  isOpen({ source: { origin, foreign } }: Entry): boolean {
    return !foreign || opensFramesOf(this.share, origin);
  }

  /** The cursor from which the events of the last so many milliseconds follow. */
  cursorAt(withinMs: number): number {
    const from = Date.now() - withinMs;
    const recent = Object.values(this.#kept).flatMap((kept) => kept.filter(({ changedAt }) => changedAt > from));
    return recent.reduce((least, { seq }) => Math.min(least, seq - 1), this.#seq);
  }

  read({ types, after }: EventQuery): Events {
    const entries = types.flatMap((type) =>
      this.#kept[type].filter((entry) => entry.seq > (after ?? 0) && this.isOpen(entry)),
    );
    if (types.length > 1) entries.sort((a, b) => a.seq - b.seq);
    let dropped = after === undefined ? types.reduce((sum, type) => sum + this.#dropped[type], 0) : 0;
    if (isStream(types)) {
      dropped = this.#stream.missed;
      this.#stream = { cursor: this.#seq, missed: 0 };
    }
    return {
      events: structuredClone(entries.map(({ event }) => event)),
      cursor: this.#seq,
      dropped,
      since: this.#since,
      ...this.interruption,
    };
  }

  hasNews({ types, after = 0 }: EventQuery): boolean {
    return types.some((type) => this.#kept[type].findLast((entry) => entry.seq > after && this.isOpen(entry)));
  }
}

export function isStream(types: EventType[]): boolean {
  return types.includes("dom");
}

/** A journal for each share. It is in the worker's memory only, and goes when its share does. */
export class Journals {
  readonly #journals = new WeakMap<Share, Journal>();

  constructor(
    shares: Shares,
    events: TabEvents,
    private readonly sites: SiteAccess,
  ) {
    shares.began.on((share) => this.of(share));
    for (const share of shares.all) this.of(share);
    events.on(({ type, tabId }) => {
      const share = shares.ofTab(tabId);
      if (share && (type === "committed" || type === "movedWithin"))
        this.of(share).add({ type: "navigation", url: share.url });
    });
  }

  of(share: Share): Journal {
    const journal = this.#journals.get(share) ?? new Journal(share, this.sites);
    this.#journals.set(share, journal);
    return journal;
  }
}
