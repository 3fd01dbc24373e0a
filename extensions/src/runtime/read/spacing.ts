// White space that a page shows, such as the indentation of code. Until a line is finished it is held as control
// characters, which collapsing leaves alone.
import type { Appearance } from "../dom/appearance";

const [space, tab, lineBreak] = ["\u0001", "\u0002", "\u0003"];
const held = `[${space}${tab}]`;
const anyHeld = new RegExp(`[${space}-${lineBreak}]`);
const atLineEnd = new RegExp(`(?<![ ${space}${tab}])(?: |${held})+(?=[\n${lineBreak}]|$)`, "g");

export function keepsLineBreaks(look: Appearance): boolean {
  look.whiteSpace ??= look.style.whiteSpaceCollapse;
  return look.whiteSpace !== "collapse";
}

export function holdSpaces(text: string, look: Appearance, atLineStart: boolean): string {
  if (
    (!atLineStart && (text === " " || look.whiteSpace === "collapse")) ||
    !(atLineStart ? /^\s|[ \u00a0]{2}|\t|\n / : /[ \u00a0]{2}|\t|\n /).test(text)
  )
    return text;
  const hold = (run: string): string => run.replaceAll("\t", tab).replace(/[ \u00a0]/g, space);
  if (!keepsLineBreaks(look) || look.whiteSpace === "preserve-breaks")
    return atLineStart && text.startsWith("\u00a0\u00a0") ? text.replace(/^[ \u00a0]+/, hold) : text;
  return text.replace(/[ \t\u00a0]+/g, (run, at: number) =>
    run !== " " || (at === 0 ? atLineStart : text[at - 1] === "\n") ? hold(run) : run,
  );
}

export function holdLineBreaks(text: string, look: Appearance): string {
  return text.includes("\n") && keepsLineBreaks(look) ? text.replaceAll("\n", lineBreak) : text;
}

/** Puts back what was held, except at the ends of lines. */
export function releaseSpaces(text: string): string {
  if (!anyHeld.test(text)) return text;
  return text
    .replace(atLineEnd, "")
    .replaceAll(lineBreak, "\n")
    .replace(/^\n+|(?<!\n)\n+$/g, "")
    .replaceAll(space, " ")
    .replaceAll(tab, "\t");
}
