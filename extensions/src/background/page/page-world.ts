import type { Share } from "../tabs/shares";
import type { PageDocument } from "./document";

/** Runs the function in the page's own world, where it can use nothing outside itself. */
export function inPageWorld<Args extends unknown[], Result>(
  { tabId }: Share,
  document: PageDocument,
  func: (...args: Args) => Result,
  ...args: Args
): Promise<chrome.scripting.InjectionResult<Awaited<Result>>[]> {
  const target = { tabId, documentIds: [document.id] };
  return chrome.scripting.executeScript({ target, world: "MAIN", injectImmediately: true, func, args });
}
