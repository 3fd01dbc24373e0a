import { create } from "../common/dom";
import { foreignLine, foreignLines } from "../common/foreign-text";
import { language, type MessageKey, message } from "../common/i18n";
import type { Payload } from "./description";
import { hintWhileMoreBelow } from "./scroll-hint";

const mostDots = 24;

export function renderPayload(payload: Payload): HTMLElement {
  if (payload.kind === "secret") {
    const dots = create("span", "dots", "•".repeat(Math.min(payload.length, mostDots)));
    dots.ariaHidden = "true";
    const masked = create("div", "payload-box secret", dots, " ", create("span", "quiet", message("secretHidden")));
    return create("figure", "payload", caption(payload.label, characterCount(payload.length)), masked);
  }

  if (payload.kind === "list") {
    const list = create("ul", "payload-box items", ...payload.items.map((item) => create("li", "", foreignLine(item))));
    return create("figure", "payload", caption(payload.label, formatCount(payload.items.length)), list);
  }

  const text = create("pre", payload.kind, foreignLines(payload.text));
  text.role = "region";
  text.ariaLabel = message(payload.label);
  const more = create("p", "more", message("moreBelow"));
  hintWhileMoreBelow(text, more);
  const box = create("div", "payload-box", text, more);
  return create("figure", "payload scrolls", caption(payload.label, sizeOf(payload.text)), box);
}

function caption(label: MessageKey, size: string): HTMLElement {
  return create("figcaption", "", create("span", "", message(label)), " ", create("span", "size", size));
}

function sizeOf(text: string): string {
  const characters = characterCount([...text].length);
  const lines = text.split("\n");
  if (lines.length === 1) return characters;
  // Blank lines can make a text look finished before it is.
  const blank = lines.filter((line) => !line.trim()).length;
  const lineCount = blank
    ? message("countLinesWithBlank", formatCount(lines.length), formatCount(blank))
    : message("countLines", formatCount(lines.length));
  return `${lineCount} · ${characters}`;
}

function characterCount(count: number): string {
  return count === 1 ? message("countOneCharacter") : message("countCharacters", formatCount(count));
}

function formatCount(count: number): string {
  return count.toLocaleString(language());
}
