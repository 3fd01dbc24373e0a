import type { Download, EventQuery, Events, InspectingMethods } from "../../generated/protocol";
import { abortable } from "../../shared/emitter";
import type { ValueReads } from "../consent/value-reads";
import type { Documents } from "../page/documents";
import type { Frames } from "../page/frames";
import { maskShortSecrets } from "../page/short-secrets";
import type { Handlers, Job } from "../tabs/job";
import type { Profile } from "../tabs/profile";
import { scrub, scrubberOf } from "../tabs/redact";
import type { Share } from "../tabs/shares";
import { withoutSecretName } from "./downloads";
import { isStream, type Journal, type Journals } from "./journal";
import { bookmarks } from "./library";
import type { Mutations } from "./mutations";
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
}

interface InspectServices {
  profile: Profile;
  documents: Documents;
  frames: Frames;
  valueReads: ValueReads;
  journals: Journals;
  mutations: Mutations;
}

/** A page that is stuck has a console worth reading. It cannot have taken a new secret meanwhile either. */
const askingMs = 500;
/** A credential that straddles the cut has to be whole when it is looked for. */
const pastTheCut = 8192;

export function inspectingMethods(services: InspectServices, inspector: Inspector): Handlers<InspectingMethods> {
  return {
    async events(job, query) {
      const journal = services.journals.of(job.share);
      const after = query.withinMs === undefined ? query.after : journal.cursorAt(query.withinMs);
      await abortable(job.signal, inspector.require(job.share));
      const found = await eventsOf(services, job, journal, { ...query, after });
      if (found.events.length > 0) await catchUpOnSecrets(services, job);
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
      const { events } = services.journals.of(job.share).read({ types: ["network"], wait: false });
      const url = events.find(({ request }) => request?.id === id)?.request?.url ?? "";
      services.valueReads.admitBody(job, scrubberOf(job.share, "traffic").text(url));
      const body = await abortable(job.signal, inspector.body(job.share, id));
      if ("unavailable" in body) return { bodyUnavailableReason: body.unavailable };
      await catchUpOnSecrets(services, job);
      const text = scrubberOf(job.share, "traffic").text(body.text.slice(0, maxBytes + pastTheCut));
      const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.min(maxBytes, text.length * 3)));
      return {
        body: text.slice(0, read),
        bodyTruncated: read < text.length || body.text.length > maxBytes + pastTheCut,
      };
    },
    async downloads(job, wait) {
      const listed = await inspector.downloads(job, wait);
      if (listed.length > 0) await catchUpOnSecrets(services, job);
      const named = listed.map((download) => withoutSecretName(job.share, download));
      return scrubberOf(job.share, "traffic").data(named, ["state", "time"]);
    },
    idle: (job, args) =>
      abortable(job.signal, inspector.require(job.share)).then(() => inspector.traffic.idle(job, args)),
    async dialog({ share, signal }) {
      // Without the inspector there is no telling.
      if (!share.dialog) await abortable(signal, inspector.require(share));
      return share.dialog ? scrub(share, { type: share.dialog.type, message: share.dialog.message }) : null;
    },
    bookmarks: (_job, query) => bookmarks(services.profile, query),
  };
}

async function eventsOf(services: InspectServices, job: Job, journal: Journal, query: EventQuery): Promise<Events> {
  if (isStream(query.types)) services.mutations.follow(job.share);
  if (query.wait && !journal.hasNews(query)) {
    const { promise, resolve } = Promise.withResolvers<void>();
    const late = setTimeout(resolve, job.deadline - Date.now());
    const stop = journal.changed.on(resolve);
    await abortable(job.signal, promise).finally(() => {
      clearTimeout(late);
      stop();
    });
  }
  return journal.read(query);
}

/** The page can log a password before its runtime has told us of it. An answer from the runtime comes after that news. */
async function catchUpOnSecrets({ documents, frames }: InspectServices, { share, signal: job }: Job): Promise<void> {
  const wait = { deadline: Date.now() + askingMs, signal: AbortSignal.any([job, AbortSignal.timeout(askingMs)]) };
  await documents
    .withCurrent(share, wait, async (top, wait) => {
      const runtimes = [top, ...(await frames.foreignRuntimesOf(share))];
      return Promise.all(runtimes.map((runtime) => runtime.call("ping", {}, wait)));
    })
    .catch(() => {});
  job.throwIfAborted();
}
