import { type Known, TabDownloads } from "../../src/background/inspect/downloads";
import type { Origins } from "./origins";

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

/** The debugger says which downloads are the tab's. */
export class Downloads extends TabDownloads {
  constructor(private readonly origins: Origins) {
    super();
  }

  heard(method: string, params: object): void {
    const { guid, url, suggestedFilename, state, receivedBytes, totalBytes } = params as DownloadEvent;
    const known = this.known.get(guid);
    if (method === "Page.downloadWillBegin" && this.origins.isOwnFrame((params as { frameId: string }).frameId)) {
      this.add(guid, url, suggestedFilename);
    } else if (method === "Page.downloadProgress" && known) {
      const states = { inProgress: "in_progress", completed: "complete", canceled: "interrupted" };
      Object.assign(known.download, { state: states[state], bytes: receivedBytes, totalBytes });
      this.changed.emit();
    }
  }

  protected async itemOf(known: Known): Promise<chrome.downloads.DownloadItem | undefined> {
    const { time } = known.download;
    const around = (ms: number): string => new Date(Date.parse(time) + ms).toISOString();
    const query =
      known.id === undefined
        ? { startedAfter: around(-sameMomentMs), startedBefore: around(sameMomentMs) }
        : { id: known.id };
    const candidates = (await chrome.downloads.search(query)).filter(
      ({ finalUrl }) => finalUrl.slice(0, 1024) === known.url,
    );
    // If the tab's own downloads account for them all, their order tells them apart. Otherwise one is another tab's.
    const own = [...this.known.values()].filter(
      (other) => other.url === known.url && Math.abs(Date.parse(other.download.time) - Date.parse(time)) < sameMomentMs,
    );
    const peers = known.id === undefined ? own : [known];
    return candidates.length === peers.length
      ? candidates.sort((a, b) => a.id - b.id)[peers.indexOf(known)]
      : undefined;
  }
}
