import type { Download, EventQuery, Events, InspectingMethods, StoredItem } from "../generated/protocol";
import { copy } from "./clipboard";
import type { Core } from "./core";
import { withoutSecretName } from "./downloads";
import { unless } from "./emitter";
import type { Job } from "./job";
import { isStream, type Journal } from "./journal";
import { bookmarks, openBookmark } from "./library";
import type { Handlers } from "./methods";
import { catchUpOnSecrets, scrub, scrubberOf } from "./outbound";
import { changeSandbox } from "./sandbox";
import type { Share } from "./shares";
import { maskShortSecrets } from "./short-secrets";
import { stored } from "./state";
import type { Traffic } from "./traffic";

/** What a browser adds for inspecting. It also feeds each share's journal. */
export interface Inspector {
  traffic: Pick<Traffic, "idle">;
  /** Which requests it cannot see now, if there are such. */
  blindSpot?(): Promise<string | undefined>;
  /** Fails, naming the cause, if the journal is not being fed. */
  require(share: Share): Promise<void>;
  body(share: Share, id: string): Promise<{ text: string } | { unavailable: string }>;
  downloads(job: Job, wait: boolean): Promise<Download[]>;
  cookies(share: Share): Promise<StoredItem[]>;
  /** Without a size, the viewport is the window's again. */
  emulate?(share: Share, viewport?: { width: number; height: number; mobile: boolean }): Promise<unknown>;
}

/** A credential that straddles the cut has to be whole when it is looked for. */
const pastTheCut = 8192;

export function inspectingMethods(core: Core, inspector: Inspector): Handlers<InspectingMethods> {
  return {
    async events(job, query) {
      const journal = core.journals.of(job.share);
      const after = query.withinMs === undefined ? query.after : journal.cursorAt(query.withinMs);
      await unless(job.signal, inspector.require(job.share));
      const found = await eventsOf(core, job, journal, { ...query, after });
      if (found.events.length > 0) await catchUpOnSecrets(core, job);
      job.signal.throwIfAborted();
      for (const event of found.events) maskShortSecrets(job.share, event);
      const blindSpot = query.types.includes("network") ? await inspector.blindSpot?.() : undefined;
      return {
        ...scrubberOf(job.share, "traffic").data(found, [
          "type",
          "time",
          "since",
          "interruptedAt",
          "interruptedBy",
          "id",
        ]),
        blindSpot,
      };
    },
    async body(job, { id, maxBytes }) {
      const { events } = core.journals.of(job.share).read({ types: ["network"], wait: false });
      const url = events.find(({ request }) => request?.id === id)?.request?.url ?? "";
      core.reveals.admitBody(job, scrubberOf(job.share, "traffic").text(url));
      const body = await unless(job.signal, inspector.body(job.share, id));
      if ("unavailable" in body) return { bodyUnavailableReason: body.unavailable };
      await catchUpOnSecrets(core, job);
      const text = scrubberOf(job.share, "traffic").text(body.text.slice(0, maxBytes + pastTheCut));
      const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.min(maxBytes, text.length * 3)));
      return {
        body: text.slice(0, read),
        bodyTruncated: read < text.length || body.text.length > maxBytes + pastTheCut,
      };
    },
    async downloads(job, wait) {
      const listed = await inspector.downloads(job, wait);
      if (listed.length > 0) await catchUpOnSecrets(core, job);
      const named = listed.map((download) => withoutSecretName(job.share, download));
      return scrubberOf(job.share, "traffic").data(named, ["state", "time"]);
    },
    idle: (job, args) => unless(job.signal, inspector.require(job.share)).then(() => inspector.traffic.idle(job, args)),
    async dialog({ share, signal }) {
      // Without the inspector there is no telling.
      if (!share.dialog) await unless(signal, inspector.require(share));
      return share.dialog ? scrub(share, { type: share.dialog.type, message: share.dialog.message }) : null;
    },
    copy: (job, clip) => copy(core, job, clip),
    stored: (job, query) => stored(core, inspector, job, query),
    sandbox: (job, change) => changeSandbox(core, inspector, job, change),
    bookmarks: (_job, query) => bookmarks(core.profile, query),
    openBookmark: (job, id) => openBookmark(core, job, id),
  };
}

async function eventsOf(core: Core, job: Job, journal: Journal, query: EventQuery): Promise<Events> {
  if (isStream(query.types)) core.mutations.follow(job.share);
  if (query.wait && !journal.hasNews(query)) {
    const { promise, resolve } = Promise.withResolvers<void>();
    const late = setTimeout(resolve, job.deadline - Date.now());
    const stop = journal.changed.on(resolve);
    await unless(job.signal, promise).finally(() => {
      clearTimeout(late);
      stop();
    });
  }
  return journal.read(query);
}
