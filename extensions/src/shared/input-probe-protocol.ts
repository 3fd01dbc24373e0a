// Input from script opens no file chooser and captures no pointer, and the calls that ask for those are made in the
// page's own world. The input probe tells the runtime of them, with FocusEvents, which can carry an element across.
// The page can hear and forge each, and gains nothing by it: they come only during a write that it gets anyway.

export const inputEvents = {
  /** From the runtime: watch the window of `relatedTarget`, until `stop`. */
  watch: "abg-input-watch",
  stop: "abg-input-stop",
  /** From the runtime, on a drop zone: drop the files of the input in `relatedTarget`. It is cancelled if they were read. */
  drop: "abg-input-drop",
  /** From the probe: a file input was asked to open its chooser. */
  chooser: "abg-input-chooser",
  /** From the probe: an element has captured the pointer, or let it go. */
  capture: "abg-input-capture",
  release: "abg-input-release",
  /** From the probe: the browser refused a call of window.open. */
  blocked: "abg-input-blocked",
};
