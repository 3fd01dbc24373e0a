import { type Known, TabDownloads } from "../../src/background/downloads";

const mostExpected = 20;
const expectedMs = 120_000;

/** Firefox does not say which tab a download is from. It counts as this one's if this one set out for its address. */
export class Downloads extends TabDownloads {
  readonly #expected = new Map<string, number>();

  expect(url: string): void {
    this.#expected.set(keyOf(url), Date.now());
    if (this.#expected.size > mostExpected) this.#expected.delete(this.#expected.keys().next().value ?? "");
  }

  /** The address gave a page after all. */
  arrived(url: string): void {
    this.#expected.delete(keyOf(url));
  }

  /** Returns whether the download is this tab's. */
  claim(item: chrome.downloads.DownloadItem): boolean {
    if (Date.now() - (this.#expected.get(keyOf(item.url)) ?? 0) > expectedMs) return false;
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
