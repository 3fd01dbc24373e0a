import type { WaitArgs } from "../generated/protocol";
import { isRefusal, Refusal } from "../shared/refusal";
import { isVisible } from "./dom/geometry";
import { locatorOf, type Page } from "./page";
import { NotYet, type Patience, until } from "./until";

export function wait(page: Page, args: WaitArgs, patience: Patience): Promise<void> {
  return until(() => {
    const unmet = unmetCondition(page, args);
    if (unmet) throw new NotYet(new Refusal("timeout", unmet));
  }, patience);
}

function unmetCondition(page: Page, args: WaitArgs): string | undefined {
  if (args.load && !hasLoaded(args.load)) return "The page is still loading.";
  if (args.selector === undefined && args.ref === undefined) return undefined;
  if (!args.hidden) return page.all(args).some(isVisible) ? undefined : `Nothing visible matches ${locatorOf(args)}.`;
  // In a document that is still arriving, what is not there may only be late.
  if (document.readyState === "loading") return "The page is still loading.";
  try {
    return page.all(args).some(isVisible) ? `${locatorOf(args)} is still visible.` : undefined;
  } catch (cause) {
    if (isRefusal(cause, "stale_ref")) return undefined;
    throw cause;
  }
}

function hasLoaded(stage: string): boolean {
  const [timing] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return (
    document.readyState === "complete" || (stage === "domcontentloaded" && (timing?.domContentLoadedEventEnd ?? 0) > 0)
  );
}
