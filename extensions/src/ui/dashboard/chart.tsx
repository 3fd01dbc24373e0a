import type { VNode } from "preact";
import { language, message } from "../common/i18n";
import type { Activity } from "./operations";
import { number } from "./parts";

const hourMs = 3_600_000;

/** A period begins in the middle of a bucket, so it has one more than it has hours or days. */
const scales = {
  day: { bars: 25, stepMs: hourMs, labelEvery: 3, label: { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } },
  week: { bars: 8, stepMs: 24 * hourMs, labelEvery: 1, label: { month: "short", day: "numeric" } },
} as const;

/** The bars of a chart, as a list that also reads aloud. */
export function chartBars({ period, since, byTime }: Activity): VNode[] {
  const { bars, stepMs, labelEvery, label } = scales[period];
  // The buckets are named by the Gateway's wall clock. Reading that as UTC keeps this browser's zone out of it.
  const first = Date.parse(`${since.slice(0, 13)}:00Z`);
  const clock = new Intl.DateTimeFormat(language(), { ...label, timeZone: "UTC" });
  const compact = new Intl.NumberFormat(language(), { notation: "compact" });
  const most = Math.max(1, ...Object.values(byTime));

  return Array.from({ length: bars }, (_, index) => {
    const time = new Date(first + index * stepMs);
    const count = byTime[time.toISOString().slice(0, period === "day" ? 16 : 10)] ?? 0;
    return (
      <li>
        <div class="column" role="img" title={message("chartBar", clock.format(time), number(count))}>
          <span class="bar" style={{ height: count ? `max(2px, ${(100 * count) / most}%)` : "0" }}>
            {count > 0 && <span class="value">{compact.format(count)}</span>}
          </span>
          <span class="tick">{index % labelEvery === 0 && clock.format(time)}</span>
        </div>
      </li>
    );
  });
}
