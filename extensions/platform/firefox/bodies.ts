import { firefox } from "./api";

const mostBytes = 20 << 20;
const mostBytesOfOne = 5 << 20;
const mostBodies = 1000;

/** The latest responses of one tab, in memory. Firefox keeps none for an extension to ask for afterwards. */
export class Bodies {
  readonly #kept = new Map<string, { whole: Promise<Blob | undefined>; size: number }>();
  #size = 0;

  of(id: string): Promise<Blob | undefined> | undefined {
    return this.#kept.get(id)?.whole;
  }

  /** The page gets each part as it comes. */
  follow(id: string, requestId: string): void {
    const filter = firefox.webRequest.filterResponseData(requestId);
    const { promise: whole, resolve } = Promise.withResolvers<Blob | undefined>();
    const kept = { whole, size: 0 };
    const parts: ArrayBuffer[] = [];
    let size = 0;
    this.#kept.set(id, kept);
    filter.onerror = () => resolve(undefined);
    filter.ondata = ({ data }) => {
      filter.write(data);
      parts.push(data);
      size += data.byteLength;
      if (size <= mostBytesOfOne) return;
      filter.disconnect();
      resolve(undefined);
    };
    filter.onstop = () => {
      filter.close();
      resolve(new Blob(parts.splice(0)));
      kept.size = this.#kept.has(id) ? size : 0;
      this.#size += kept.size;
      this.#makeRoom();
    };
  }

  #makeRoom(): void {
    for (const [id, { size }] of this.#kept) {
      if (this.#size <= mostBytes && this.#kept.size <= mostBodies) return;
      this.#size -= size;
      this.#kept.delete(id);
    }
  }
}
