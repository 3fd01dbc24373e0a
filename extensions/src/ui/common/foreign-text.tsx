// Shows text that comes from a page or an agent: as text only, isolated, and with nothing in it left unseen.

import type { VNode } from "preact";
import { message } from "./i18n";

// U+2800 is the blank Braille pattern. Marks stacked beyond any language's need would paint over their neighbours.
const unseen = /([\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]|(?<=\p{M}{4})\p{M})/u;
const endsInEmoji = /\p{Extended_Pictographic}$/u;
const emojiPresentation = "\uFE0F";

/** A stretch of plain text, or the name of a character that would not be seen. */
type Part = string | { unseen: string };

/** A name, title or address. A line break in it is shown as a chip. */
export function foreignLine(text: string): VNode {
  return <bdi class="foreign">{withChips(text, false)}</bdi>;
}

/** Typed text or a script, with its line breaks and tabs. */
export function foreignLines(text: string): VNode {
  return <bdi class="foreign">{withChips(text, true)}</bdi>;
}

/** An origin wraps, preferably before a dot, and is never shortened: its end says whose site it is. */
export function foreignOrigin(origin: string): VNode {
  if (origin === "null") return <span>{message("originUnknown")}</span>;
  return (
    <bdi class="foreign origin" dir="ltr">
      {origin.split(/(?=\.)/).map((label) => [withChips(label, false), <wbr />])}
    </bdi>
  );
}

/** For a place that takes no markup, such as an option. */
export function visibleText(text: string): string {
  return partsOf(text, false)
    .map((part) => (typeof part === "string" ? part : `[${part.unseen}]`))
    .join("");
}

function withChips(text: string, keepLayout: boolean): (string | VNode)[] {
  return partsOf(text, keepLayout).map((part) =>
    typeof part === "string" ? part : <span class="unseen">{part.unseen}</span>,
  );
}

function partsOf(text: string, keepLayout: boolean): Part[] {
  const shown: Part[] = [];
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
      shown.push(plain, chip(character, repeats));
      plain = "";
    }
    plain += parts[index + 1] ?? "";
  }
  return [...shown, plain];
}

function chip(character: string, repeats: number): Part {
  const codePoint = `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
  return { unseen: repeats > 1 ? `${codePoint} ×${repeats}` : codePoint };
}
