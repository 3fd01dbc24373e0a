/** A worker has no clipboard and no media, so an offscreen page does that work. An extension can have only one. */
export function offscreenPage(): () => Promise<unknown> {
  let opened: Promise<unknown> | undefined;
  return () => {
    // It outlasts the worker, and opening it twice fails.
    opened ??= chrome.offscreen
      .createDocument({
        url: "offscreen.html",
        reasons: ["CLIPBOARD", "USER_MEDIA"],
        justification: "To paste and to record what an agent was allowed to.",
      })
      .catch(() => {});
    return opened;
  };
}
