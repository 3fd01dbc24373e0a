import type { VNode } from "preact";
import { foreignLine, foreignOrigin } from "../common/foreign-text";
import { language, phrase } from "../common/i18n";
import { outcomeLabel } from "../common/outcome";
import { Fold, type Props } from "./parts";

const clock = new Intl.DateTimeFormat(language(), { timeStyle: "medium", hourCycle: "h23" });

export function Recent({ state: { recent } }: Props): VNode {
  const heading = (
    <span>
      <span>{phrase("recentOperations")}</span>{" "}
      <span id="recent-count" class="count">
        {recent.length || null}
      </span>
    </span>
  );
  return (
    <Fold name="recent" heading={heading}>
      <p id="no-recent" class="quiet" hidden={recent.length > 0}>
        {phrase("noRecent")}
      </p>
      <ol id="recent">
        {recent.map(({ time, op, agent, origin, outcome }) => (
          <li>
            <time class="quiet">{clock.format(time)}</time>
            <div class="operation">
              <span class="op one-line">{foreignLine(op)}</span>
              <span class="quiet one-line agent">{foreignLine(agent)}</span>
              {outcomeLabel(outcome)}
            </div>
            <div class="site quiet">{foreignOrigin(origin)}</div>
          </li>
        ))}
      </ol>
    </Fold>
  );
}
