import { create } from "../common/dom";
import { foreignLine } from "../common/foreign-text";
import { message } from "../common/i18n";
import type { Description, Fact } from "./description";
import { renderPayload } from "./payload";

export function renderDetails({ warnings = [], payload, facts = [] }: Description): HTMLElement[] {
  const parts: HTMLElement[] = warnings.map((warning) => create("p", "warning", create("span", "", warning)));
  if (payload) parts.push(renderPayload(payload));
  const rows = facts.flatMap(renderFact);
  if (rows.length > 0) parts.push(create("dl", "facts", ...rows));
  return parts;
}

function renderFact({ label, text, isCode }: Fact): HTMLElement[] {
  if (!text) return [];
  return [create("dt", "", message(label)), create("dd", isCode ? "code" : "", foreignLine(text))];
}
