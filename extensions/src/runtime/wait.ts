import type { Target } from "../generated/protocol";
import { matchesGlob } from "../shared/glob";
import type { Conditions } from "../shared/predicate-paths";
import { Refusal } from "../shared/refusal";
import { namesElement } from "./act/action";
import { isVisible } from "./dom/geometry";
import { loadTimingOf } from "./dom/load-timing";
import { windowOf } from "./dom/tree";
import type { Page } from "./page";
import { holds } from "./predicate/evaluate";
import { showsElement } from "./read/states";
import { showsText } from "./read/wording";
import { NotYet, type TimeLimit, until } from "./until";

export function wait(page: Page, conditions: Conditions, limit: TimeLimit): Promise<void> {
  return until(() => {
    const unmet = unmetCondition(page, conditions);
    if (unmet) throw new NotYet(new Refusal("timeout", unmet));
  }, limit);
}

/** No message repeats the caller's text: scrubbed or not, it would say whether a guess is a secret. */
function unmetCondition(page: Page, conditions: Conditions): string | undefined {
  const { load, url, text, predicate, hidden = false } = conditions;
  const root = page.documentOf(conditions);
  const hasElement = namesElement(conditions);
  // In a document that is still arriving, what is not there may only be late.
  if ((load && !hasLoaded(root, load)) || (hidden && root.readyState === "loading"))
    return "The page is still loading.";
  if (url && !matchesGlob(url, scrubbedAddress(page, root))) return "The address does not match.";
  if (hasElement && !hidden && !page.all(conditions).some(isVisible)) return "No visible element matches.";
  if (hasElement && hidden && showsElement(page, conditions)) return "The element is still visible.";
  const textIsToGo = hidden && !hasElement;
  if (text && showsText(page, conditions.frame, text) === textIsToGo) {
    return textIsToGo ? "The text is still on the page." : "The text is not on the page.";
  }
  return predicate && !holds(page, predicate, conditions) ? "The predicate is false." : undefined;
}

function hasLoaded(root: Document, stage: string): boolean {
  const timing = loadTimingOf(root);
  return (
    root.readyState === "complete" || (stage === "domcontentloaded" && (timing?.domContentLoadedEventEnd ?? 0) > 0)
  );
}

function scrubbedAddress({ secrets }: Page, root: Document): string {
  secrets.scan();
  return secrets.scrubber.text(root.URL);
}

/** The indexes in `window.frames` that lead from the runtime's document to a target's. In a shadow root, -1. */
export function locateFrame(page: Page, target: Target): number[] {
  const indexes: number[] = [];
  for (let view: Window = windowOf(page.documentOf(target)); view !== window; view = view.parent) {
    indexes.unshift(Array.prototype.indexOf.call(view.parent, view));
  }
  return indexes;
}
