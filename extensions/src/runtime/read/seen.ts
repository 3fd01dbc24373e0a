import { type Look, Sight } from "../dom/sight";
import { walk } from "../dom/walk";
import type { Page } from "../page";
import type { Secrets } from "../secrets";

export interface Reader {
  /** A few punctuation marks, which can tell an agent nothing, count as placed and coloured like the words before them. */
  readonly marksFollowWords?: boolean;
  /** Returns false to skip the element's content. */
  enter(element: Element, look: Look): boolean;
  leave(element: Element, look: Look): void;
  /** Scrubbed, with its white space as the page has it. */
  text(text: string, look: Look): void;
}

export interface View {
  sight: Sight;
  secrets: Secrets;
  includeHidden: boolean;
}

export function viewOf({ secrets }: Page, includeHidden = false): View {
  return { sight: new Sight(), secrets, includeHidden };
}

/** Walks what a person can see, and returns how many pieces of text it left out. */
export function readSeen(root: Element, { sight, secrets, includeHidden }: View, reader: Reader): number {
  let omitted = 0;
  const open: Look[] = [];
  let afterSeenWords = false;
  const sees = (node: Text, data: string, look: Look): boolean => {
    if (afterSeenWords && reader.marksFollowWords && onlyMarks.test(data)) return sight.maySeeText(node, look);
    afterSeenWords = sight.seesText(node, look);
    return afterSeenWords;
  };
  walk(root, {
    enter(element, parent, tag) {
      const outer = open[open.length - 1];
      const look = outer ? sight.lookInside(outer, element, tag) : sight.look(element, parent);
      afterSeenWords &&= look.display === "inline";
      if (includeHidden || !look.absent) return reader.enter(element, look) && open.push(look) > 0;
      if (/\S/.test(element.textContent)) omitted++;
      return false;
    },
    leave(element) {
      const look = open.pop() as Look;
      afterSeenWords &&= look.display === "inline";
      reader.leave(element, look);
    },
    text(node) {
      const look = open.at(-1) as Look;
      const { data } = node;
      if (includeHidden || !/\S/.test(data) || sees(node, data, look)) {
        const text = secrets.scrubber.text(data);
        reader.text(text.includes(tagSurrogate) ? text.replace(smuggled, "") : text, look);
      } else {
        omitted++;
      }
    },
  });
  return omitted;
}

/** Unicode tag characters spell out ASCII that no font draws. Flags use them too, after a black flag. */
export const smuggled = /(?<![\u{1F3F4}\u{E0020}-\u{E007E}])[\u{E0000}-\u{E007F}]+/gu;

const onlyMarks = /^\s*[!-/:-@[-`{-~]{1,4}\s*$/;

const tagSurrogate = "\udb40";

export function isBlock({ display }: Look): boolean {
  if (display === "inline") return false;
  return !display.startsWith("inline") && display !== "contents" && !display.startsWith("ruby") && display !== "math";
}

export function keepsLineBreaks({ style }: Look): boolean {
  return style.whiteSpaceCollapse !== "collapse";
}
