import { type Known, TabDownloads } from "../../src/background/inspect/downloads";

const mostExpected = 20;
const expectedMs = 120_000;
/** A download is one tab's only. */
const claimed = new WeakSet<chrome.downloads.DownloadItem>();

/** Firefox does not say which tab a download is from. It counts as this one's if this one set out for its address. */
export class Downloads extends TabDownloads {
  readonly #expected = new Map<string, number>();
  /** Firefox may tell of a download before it tells of the request that led to it. */
  readonly #unmatched: chrome.downloads.DownloadItem[] = [];

  /** `requested` is the browser's own time of the request, so that a later visit claims no other tab's download. */
  expect(url: string, requested = Infinity): void {
    this.#expected.set(keyOf(url), Date.now());
    if (this.#expected.size > mostExpected) this.#expected.delete(this.#expected.keys().next().value ?? "");
    const early = this.#unmatched.find(
      (item) => !claimed.has(item) && keyOf(item.url) === keyOf(url) && requested <= Date.parse(item.startTime),
    );
    if (early) this.claim(early);
  }

  /** The address gave a page after all. */
  arrived(url: string): void {
    this.#expected.delete(keyOf(url));
  }

  /** Returns whether the download is this tab's. */
  claim(item: chrome.downloads.DownloadItem): boolean {
    if (claimed.has(item)) return false;
    if (Date.now() - (this.#expected.get(keyOf(item.url)) ?? 0) > expectedMs) {
      if (this.#unmatched.push(item) > mostExpected) this.#unmatched.shift();
      return false;
    }
    claimed.add(item);
    this.arrived(item.url);
    this.add(String(item.id), item.url, "", item.id);
    void this.refresh(item.id);
    return true;
  }

  async refresh(id: number): Promise<void> {
    const known = this.known.get(String(id));
    const item = known && (await this.itemOf(known));
    if (!known || !item) return;
    const { state, bytesReceived: bytes, totalBytes, filename } = item;
    Object.assign(known.download, {
      state,
      bytes,
      totalBytes: Math.max(0, totalBytes),
      filename: filename.replace(/.*[/\\]/, ""),
    });
    this.changed.emit();
  }

  protected async itemOf({ id }: Known): Promise<chrome.downloads.DownloadItem | undefined> {
    return (await chrome.downloads.search({ id }))[0];
  }
}

function keyOf(url: string): string {
  return url.slice(0, 1024).replace(/#.*/s, "");
}
