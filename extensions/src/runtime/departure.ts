/** Follows the navigations that a document starts, to tell whether it is about to be replaced. */
export class Departure {
  readonly #address = location.href;
  #last: NavigateEvent | undefined;
  #from = "";

  constructor(signal: AbortSignal) {
    const note = (event: NavigateEvent): void => {
      // Firefox tells of a download link twice, the second time as if it led to a page.
      if (this.#last?.downloadRequest != null && this.#last.destination.url === event.destination.url) return;
      this.#last = event;
      this.#from = location.href;
    };
    window.navigation?.addEventListener("navigate", note, { capture: true, signal });
  }

  get leaving(): boolean {
    const last = this.#last;
    const abandoned = !last || last.defaultPrevented || last.signal.aborted || last.downloadRequest !== null;
    // A router that intercepts a navigation keeps the document, and changes its address at once.
    const kept = last?.destination.sameDocument || window.navigation?.transition || location.href !== this.#from;
    return !abandoned && !kept;
  }

  /** The address, if it has changed within the document. */
  get movedTo(): string | undefined {
    return location.href === this.#address ? undefined : location.href;
  }
}
