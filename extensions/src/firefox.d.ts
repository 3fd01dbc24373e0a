// What Firefox has beyond Chrome's types. Shared code uses each only where it is there.

interface Element {
  readonly openOrClosedShadowRoot?: ShadowRoot | null;
}

declare namespace chrome.runtime {
  const getDocumentId: ((frame: Window) => string) | undefined;
}

interface DataTransfer {
  /** The object as the page's own script has it. */
  readonly wrappedJSObject?: DataTransfer;
}
