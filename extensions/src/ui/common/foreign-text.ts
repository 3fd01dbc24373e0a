// Shows text that comes from a page or an agent: as text only, isolated, and with nothing in it left unseen.

import { type Content, create } from "./dom";
import { message } from "./i18n";

// U+2800 is the blank Braille pattern. Marks stacked beyond any language's need would paint over their neighbours.
const unseen = /([\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]|(?<=\p{M}{4})\p{M})/u;
const endsInEmoji = /\p{Extended_Pictographic}$/u;
const emojiPresentation = "\uFE0F";

/** A name, title or address. A line break in it is shown as a chip. */
export function foreignLine(text: string): HTMLElement {
  return create("bdi", "foreign", reveal(text, false));
}

/** Typed text or a script, with its line breaks and tabs. */
export function foreignLines(text: string): HTMLElement {
  return create("bdi", "foreign", reveal(text, true));
}

/** An origin wraps, preferably before a dot, and is never shortened: its end says whose site it is. */
export function foreignOrigin(origin: string): HTMLElement {
  if (origin === "null") return create("span", "", message("originUnknown"));
  const element = create("bdi", "foreign origin");
  element.dir = "ltr";
  for (const label of origin.split(/(?=\.)/)) element.append(reveal(label, false), create("wbr", ""));
  return element;
}

/** For a place that takes no markup, such as an option. */
export function visibleText(text: string): string {
  const parts = [...reveal(text, false).childNodes];
  return parts.map((part) => (part instanceof Element ? `[${part.textContent}]` : part.textContent)).join("");
}

function reveal(text: string, keepLayout: boolean): DocumentFragment {
  const fragment = document.createDocumentFragment();
  // Plain stretches are at the even indices, with one unseen character between each two.
  const parts = text.split(unseen);
  let plain = parts[0] ?? "";
  for (let index = 1; index < parts.length; index += 2) {
    const character = parts[index] ?? "";
    const isLayout =
      character === "\n" ||
      character === "\t" ||
      (character === "\r" && parts[index + 1] === "" && parts[index + 2] === "\n");
    const completesEmoji = character === emojiPresentation && endsInEmoji.test(parts[index - 1] ?? "");
    if ((keepLayout && isLayout) || completesEmoji) {
      plain += character;
    } else {
      let repeats = 1;
      for (; parts[index + 1] === "" && parts[index + 2] === character; index += 2) repeats++;
      fragment.append(plain, chip(character, repeats));
      plain = "";
    }
    plain += parts[index + 1] ?? "";
  }
  fragment.append(plain);
  return fragment;
}

function chip(character: string, repeats: number): Content {
  const codePoint = `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
  return create("span", "unseen", repeats > 1 ? `${codePoint} ×${repeats}` : codePoint);
}
