import { type Content, create, find, setContent } from "../common/dom";
import { foreignLine, foreignOrigin } from "../common/foreign-text";
import { message } from "../common/i18n";
import { chartBars } from "./chart";
import type { Counts } from "./operations";
import { number, outcomeLabel } from "./parts";
import type { Section } from "./section";

const ranked = 5;

export const activitySection: Section = {
  id: "activity",
  topic: "audit",
  start(gateway, refresh) {
    const period = find<HTMLSelectElement>("#period");
    period.addEventListener("change", refresh);
    return async () => {
      const activity = await gateway.ask("activity", { period: period.value });
      setContent(find("#activity-total"), activity.total ? number(activity.total) : "");
      find("#no-activity").hidden = activity.total > 0;
      find("#activity-figures").hidden = activity.total === 0;
      setContent(find("#chart"), ...chartBars(activity));
      setContent(find("#by-action"), ...ranking(activity.byAction, foreignLine));
      setContent(find("#by-origin"), ...ranking(activity.byOrigin, foreignOrigin));
      setContent(find("#by-outcome"), ...ranking(activity.byOutcome, outcomeLabel));
    };
  },
};

function ranking(counts: Counts, name: (key: string) => Content): HTMLElement[] {
  const sorted = Object.entries(counts).sort(([, a], [, b]) => b - a);
  const row = (label: Content, count: number): HTMLElement =>
    create("li", "line", label, create("span", "end", number(count)));
  const rows = sorted.slice(0, ranked).map(([key, count]) => row(name(key), count));
  const others = sorted.slice(ranked).reduce((sum, [, count]) => sum + count, 0);
  if (others) rows.push(row(message("others"), others));
  return rows.length ? rows : [create("li", "quiet", message("none"))];
}
