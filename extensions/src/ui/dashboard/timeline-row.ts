import type { Approval } from "../../generated/protocol";
import { type Content, create } from "../common/dom";
import { foreignLine, foreignLines, foreignOrigin } from "../common/foreign-text";
import { language, type MessageKey, message } from "../common/i18n";
import type { AuditRow } from "./operations";
import { facts, outcomeLabel } from "./parts";

/** Longer values, such as scripts, are folded. */
const longestUnfolded = 120;

const clock = new Intl.DateTimeFormat(language(), { timeStyle: "medium", hourCycle: "h23" });
const calendar = new Intl.DateTimeFormat(language(), { dateStyle: "medium" });

const answers: Record<Approval["outcome"], MessageKey> = {
  pending: "answerPending",
  allowed: "answerAllowed",
  not_required: "answerNotRequired",
  denied: "answerDenied",
  timeout: "answerTimeout",
  withdrawn: "answerWithdrawn",
};

export function timelineRow(row: AuditRow): HTMLElement {
  const time = new Date(row.time);
  const cell = (main: Content, ...notes: (Content | undefined)[]): HTMLElement =>
    create("td", "", main, ...notes.flatMap((note) => (note ? create("p", "quiet", note) : [])));
  const details = Object.entries(row.details ?? {}).map(([name, value]): [Content, Content] => [
    foreignLine(name),
    folded(typeof value === "string" ? value : JSON.stringify(value)),
  ]);
  const answer = row.approval && answers[row.approval.outcome];
  return create(
    "tr",
    "",
    cell(clock.format(time), calendar.format(time)),
    cell(create("strong", "", foreignLine(row.action)), row.agent && foreignLine(row.agent)),
    cell(row.ref ? create("span", "ref", foreignLine(row.ref)) : "", row.origin && foreignOrigin(row.origin)),
    cell(facts([["selector", row.selector && folded(row.selector)], ...details])),
    cell(outcomeLabel(row.outcome), row.reason && foreignLine(row.reason), answer && message(answer)),
  );
}

function folded(text: string): HTMLElement {
  if (text.length <= longestUnfolded) return foreignLine(text);
  const fold = create("details", "", create("summary", "one-line", foreignLine(text.slice(0, longestUnfolded))));
  fold.addEventListener("toggle", () => fold.append(create("p", "whole", foreignLines(text))), { once: true });
  return fold;
}
