import { Emitter, unless } from "../../src/background/emitter";
import type { Job } from "../../src/background/job";
import type { Download } from "../../src/generated/protocol";
import { Refusal } from "../../src/shared/refusal";
import { cut } from "./console-events";
import type { Origins } from "./origins";

const mostKept = 100;
/** The browser's list and the debugger note the start of one download within this time of each other. */
const sameMomentMs = 5000;

interface DownloadEvent {
  guid: string;
  url: string;
  suggestedFilename: string;
  state: "inProgress" | "completed" | "canceled";
  receivedBytes: number;
  totalBytes: number;
}

interface Known {
  download: Download;
  url: string;
  /** In the browser's own list. */
  id?: number;
  awaited?: boolean;
}

/** One shared tab's downloads. The debugger says which are the tab's, and only the browser's list has their paths. */
export class Downloads {
  readonly #known = new Map<string, Known>();
  readonly #changed = new Emitter();
  readonly #origins: Origins;

  constructor(origins: Origins) {
    this.#origins = origins;
  }

  heard(method: string, params: object): void {
    const { guid, url, suggestedFilename: filename, state, receivedBytes, totalBytes } = params as DownloadEvent;
    const known = this.#known.get(guid);
    if (method === "Page.downloadWillBegin" && this.#origins.isOwnFrame((params as { frameId: string }).frameId)) {
      // A data address is the content itself.
      const shown = cut(url.replace(/^(data:[^,]*,).*/s, "$1…"), 2000);
      const download = { url: shown, filename, state: "in_progress", bytes: 0, time: new Date().toISOString() };
      this.#known.set(guid, { download, url: url.slice(0, 1024) });
      if (this.#known.size > mostKept) this.#known.delete(this.#known.keys().next().value ?? "");
    } else if (method === "Page.downloadProgress" && known) {
      const states = { inProgress: "in_progress", completed: "complete", canceled: "interrupted" };
      Object.assign(known.download, { state: states[state], bytes: receivedBytes, totalBytes });
      this.#changed.emit();
    }
  }

  async list(job: Job, wait: boolean): Promise<Download[]> {
    if (wait) await this.#nextEnd(job);
    const listed: Download[] = [];
    for (const known of [...this.#known.values()]) listed.push({ ...known.download, ...(await this.#saved(known)) });
    job.signal.throwIfAborted();
    return listed;
  }

  async #nextEnd({ signal, deadline }: Job): Promise<void> {
    const running = (): boolean => this.#known.values().some(({ download }) => download.state === "in_progress");
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const check = (): unknown => !running() && this.#known.values().some(({ awaited }) => !awaited) && resolve();
    const stop = this.#changed.on(check);
    const giveUp = (): void =>
      reject(new Refusal("timeout", running() ? "A download is still running." : "No new download has begun."));
    const late = setTimeout(giveUp, deadline - Date.now());
    check();
    await unless(signal, promise).finally(() => {
      stop();
      clearTimeout(late);
    });
    for (const known of this.#known.values()) known.awaited = true;
  }

  async #saved(known: Known): Promise<Partial<Download>> {
    const { state, time } = known.download;
    if (state !== "complete")
      return {
        unavailableReason: state === "interrupted" ? "The download did not finish." : "The download is still running.",
      };
    const around = (ms: number): string => new Date(Date.parse(time) + ms).toISOString();
    const query =
      known.id === undefined
        ? { startedAfter: around(-sameMomentMs), startedBefore: around(sameMomentMs) }
        : { id: known.id };
    const candidates = (await chrome.downloads.search(query)).filter(
      ({ finalUrl }) => finalUrl.slice(0, 1024) === known.url,
    );
    // If the tab's own downloads account for them all, their order tells them apart. Otherwise one is another tab's.
    const own = [...this.#known.values()].filter(
      (other) => other.url === known.url && Math.abs(Date.parse(other.download.time) - Date.parse(time)) < sameMomentMs,
    );
    const peers = known.id === undefined ? own : [known];
    const item =
      candidates.length === peers.length ? candidates.sort((a, b) => a.id - b.id)[peers.indexOf(known)] : undefined;
    if (!item) return { unavailableReason: "The browser's list of downloads does not tell which file this is." };
    known.id = item.id;
    return item.exists
      ? { path: item.filename, mimeType: item.mime }
      : { unavailableReason: "The file has been removed." };
  }
}
