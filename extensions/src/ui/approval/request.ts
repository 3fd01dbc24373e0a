import type { ApprovalView, Intent } from "../../shared/ui-protocol";
import { keepTicking, timeLeft } from "../common/countdown";
import { find, setContent } from "../common/dom";
import { foreignLine, foreignOrigin } from "../common/foreign-text";
import { message } from "../common/i18n";
import { renderBatch } from "./batch";
import { renderDetails } from "./details";
import { describe } from "./intent-wording";
import { hintWhileMoreBelow } from "./scroll-hint";

export function showRequest({ agent, origin, tabTitle, intent, offersAllowance, expiresAt }: ApprovalView): void {
  const { summary, details } = Array.isArray(intent) ? renderBatch(intent, { origin, tabTitle }) : renderOne(intent);
  setContent(find("#agent"), agent.trim() ? foreignLine(agent) : message("unnamedAgent"));
  setContent(find("#origin"), foreignOrigin(origin));
  setContent(find("#tab-title"), foreignLine(tabTitle));
  for (const part of document.querySelectorAll<HTMLElement>(".of-tab")) part.hidden = origin === "";
  setContent(find("#summary"), summary);
  find("#details").replaceChildren(...details);
  find("#allow-for-a-while").hidden = !offersAllowance;
  find("#allowance-note").hidden = !offersAllowance;
  document.body.removeAttribute("aria-busy");

  hintWhileMoreBelow(find("#request"), find("#request-more"));
  keepTicking(() => setContent(find("#countdown"), message("expiresIn", timeLeft(expiresAt))));
}

function renderOne(intent: Intent): ReturnType<typeof renderBatch> {
  const description = describe(intent);
  return { summary: description.summary, details: renderDetails(description) };
}
