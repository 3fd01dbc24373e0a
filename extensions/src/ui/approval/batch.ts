import type { PlannedStep } from "../../shared/ui-protocol";
import { type Content, create } from "../common/dom";
import { foreignLine, foreignOrigin } from "../common/foreign-text";
import { message } from "../common/i18n";
import { renderDetails } from "./details";
import { describe } from "./intent-wording";

/** Every step in full. A step on another tab or site than the window's heading names says so. */
export function renderBatch(
  steps: PlannedStep[],
  heading: Omit<PlannedStep, "intent">,
): { summary: Content; details: HTMLElement[] } {
  const items = steps.map(({ origin, tabTitle, intent }) => {
    const description = describe(intent);
    const elsewhere = origin !== heading.origin || tabTitle !== heading.tabTitle;
    const place = elsewhere ? [create("p", "elsewhere", foreignOrigin(origin), " ", foreignLine(tabTitle))] : [];
    return create(
      "li",
      "",
      create("div", "step", create("h2", "", description.summary), ...place, ...renderDetails(description)),
    );
  });
  return {
    summary: steps.length === 1 ? message("summaryBatchOfOne") : message("summaryBatch", String(steps.length)),
    details: [create("p", "quiet", message("batchNote")), create("ol", "steps", ...items)],
  };
}
