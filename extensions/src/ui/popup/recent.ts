import type { RecentOperation } from "../../shared/ui-protocol";
import { create, find, setContent } from "../common/dom";
import { foreignLine, foreignOrigin } from "../common/foreign-text";
import { language, message } from "../common/i18n";
import type { Section } from "./section";

export const recentSection: Section = () => {
  const clock = new Intl.DateTimeFormat(language(), { timeStyle: "medium", hourCycle: "h23" });

  function row({ time, op, agent, origin, outcome }: RecentOperation): HTMLElement {
    const succeeded = outcome === "ok";
    return create(
      "li",
      "",
      create("time", "quiet", clock.format(time)),
      create(
        "div",
        "operation",
        create("span", "op one-line", foreignLine(op)),
        create("span", "quiet one-line agent", foreignLine(agent)),
        // Error codes stay as the CLI and the audit log spell them.
        create(
          "span",
          succeeded ? "outcome" : "outcome failed",
          succeeded ? message("outcomeOk") : foreignLine(outcome),
        ),
      ),
      create("div", "site quiet", foreignOrigin(origin)),
    );
  }

  return ({ recent }) => {
    setContent(find("#recent"), ...recent.map(row));
    setContent(find("#recent-count"), recent.length ? String(recent.length) : "");
    find("#no-recent").hidden = recent.length > 0;
  };
};
