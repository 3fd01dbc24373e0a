import type { Download } from "../../generated/protocol";
import { cut } from "../../shared/cut";
import { abortable, Emitter } from "../../shared/emitter";
import { KnownSecrets } from "../../shared/redaction/known-secrets";
import { mask } from "../../shared/redaction/spans";
import { Refusal } from "../../shared/refusal";
import type { Job } from "../tabs/job";
import { tallyOf } from "../tabs/redact";
import type { Share } from "../tabs/shares";

const mostKept = 100;

export interface Known {
  download: Download;
  url: string;
  /** In the browser's own list. */
  id?: number;
  awaited?: boolean;
}

/** One shared tab's downloads. How a download is known to be the tab's is each browser's own matter. */
export abstract class TabDownloads {
  protected readonly known = new Map<string, Known>();
  protected readonly changed = new Emitter();

  async list(job: Job, wait: boolean): Promise<Download[]> {
    if (wait) await this.#nextEnd(job);
    const listed: Download[] = [];
    for (const known of [...this.known.values()]) listed.push({ ...known.download, ...(await this.#saved(known)) });
    job.signal.throwIfAborted();
    return listed;
  }

  protected add(key: string, url: string, filename: string, id?: number): void {
    // A data address is the content itself.
    const shown = cut(url.replace(/^(data:[^,]*,).*/s, "$1…"), 2000);
    const download = { url: shown, filename, state: "in_progress", bytes: 0, time: new Date().toISOString() };
    this.known.set(key, { download, url: url.slice(0, 1024), id });
    if (this.known.size > mostKept) this.known.delete(this.known.keys().next().value ?? "");
  }

  /** The download's entry in the browser's own list, which alone has its path. */
  protected abstract itemOf(known: Known): Promise<chrome.downloads.DownloadItem | undefined>;

  async #nextEnd({ signal, deadline }: Job): Promise<void> {
    const running = (): boolean => this.known.values().some(({ download }) => download.state === "in_progress");
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const check = (): unknown => !running() && this.known.values().some(({ awaited }) => !awaited) && resolve();
    const stop = this.changed.on(check);
    const giveUp = (): void =>
      reject(new Refusal("timeout", running() ? "A download is still running." : "No new download has begun."));
    const late = setTimeout(giveUp, deadline - Date.now());
    check();
    await abortable(signal, promise).finally(() => {
      stop();
      clearTimeout(late);
    });
    for (const known of this.known.values()) known.awaited = true;
  }

  async #saved(known: Known): Promise<Partial<Download>> {
    const { state } = known.download;
    if (state !== "complete")
      return {
        unavailableReason: state === "interrupted" ? "The download did not finish." : "The download is still running.",
      };
    const item = await this.itemOf(known);
    if (!item) return { unavailableReason: "The browser's list of downloads does not tell which file this is." };
    known.id = item.id;
    return item.exists
      ? { path: item.filename, mimeType: item.mime ?? undefined }
      : { unavailableReason: "The file has been removed." };
  }
}

/** A name that was made of a password is masked whole, since there is no telling what the site and the browser kept. */
export function withoutSecretName(share: Share, download: Download): Download {
  const known = new KnownSecrets(share.secrets);
  const masked = (path: string): string =>
    path.replace(/[^/\\]+$/, (name) => {
      if (!known.areInName(name)) return name;
      tallyOf(share).note("secret");
      const ending = /\.[a-z\d]{1,4}$/i.exec(name)?.[0] ?? "";
      return mask + (share.secrets.some((secret) => secret.includes(ending)) ? "" : ending);
    });
  return { ...download, filename: masked(download.filename), path: download.path && masked(download.path) };
}
