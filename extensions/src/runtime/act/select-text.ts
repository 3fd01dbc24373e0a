import { escaped } from "../../shared/escaped";
import { Refusal } from "../../shared/refusal";
import { PageText } from "../annotate/passage";
import { codeEditorAround } from "../dom/code-editors";
import { isEditable, isTextControl } from "../dom/fields";
import { focusHolder } from "../dom/focus";
import { closest, innermostFocus, isWholePage, windowOf } from "../dom/tree";
import type { Page } from "../page";
import { NotYet, nextFrame, nextTask } from "../until";
import { requireVisible } from "./action";
import type { Change } from "./change";
import { announceSelection } from "./selection";
import { moveFocus } from "./synthetic/focus";

/** The words are looked for in the masked text, so that whether they are found says nothing of a secret. */
export const selectText: Change = {
  onControl: true,
  check(page, element, { value = "", index }) {
    if (page.secrets.kindOf(element)) throw new Refusal("secret_field", "Nothing can be selected in a secret field.");
    if (codeEditorAround(element))
      throw new Refusal("element_not_editable", "A code editor keeps a selection of its own.", {
        hint: "Change its text with `abg get editable-value` and `abg fill`, or select with `abg key TAB shift+ArrowRight --count N`.",
      });
    requireVisible(element);
    selectionOf(page, element, value, index);
  },
  apply(page, element, { value = "", index }) {
    const holds = selectionOf(page, element, value, index)();
    return async () => {
      await nextFrame();
      await nextTask();
      if (holds()) return {};
      throw new Refusal("action_failed", "The words were selected, but the page changed the selection.");
    };
  },
};

/** Gives the function that selects, which in turn gives the one that tells whether that still holds. */
function selectionOf(page: Page, element: Element, words: string, index: number | undefined): () => () => boolean {
  if (isTextControl(element)) {
    if (page.secrets.valueInPassing(element) !== element.value || page.secrets.scrubber.masks(element.value))
      throw new Refusal("secret_field", "The field's text is masked, so none of it can be selected.", {
        hint: "Use `abg fill`.",
      });
    if (element.selectionStart === null)
      throw new Refusal("element_not_editable", "This kind of field lets no part of its text be selected.", {
        hint: "Use `abg fill`.",
      });
    const [start, end] = placeOf(words, element.value, index);
    return () => {
      moveFocus(element);
      element.setSelectionRange(start, end);
      return () => element.selectionStart === start && element.selectionEnd === end;
    };
  }
  const text = new PageText(page.secrets, element);
  const range = text.between(...placeOf(words, text.whole.replaceAll("•", "\0"), index))?.range;
  if (!range) throw notFound();
  const selection = windowOf(element).getSelection();
  const bare = (shown: unknown): string => String(shown).replace(/\s/g, "").toUpperCase();
  return () => {
    const start = range.startContainer.parentElement ?? element;
    const host = isEditable(start) ? closest(start, (each) => each.hasAttribute("contenteditable")) : undefined;
    // Keys would go on going to a field that kept the focus.
    if (host || !isWholePage(innermostFocus(document))) moveFocus(host && focusHolder(host));
    start.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    selection?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
    announceSelection(element);
    return () =>
      bare(selection) === bare(words) || (!!selection?.rangeCount && bare(selection.getRangeAt(0)) === bare(range));
  };
}

/** Any white space matches any other. */
function placeOf(words: string, text: string, index: number | undefined): [start: number, end: number] {
  const pattern = escaped(words.trim()).replace(/\s+/g, "\\s+");
  const places = [...text.matchAll(new RegExp(pattern, "g"))];
  if (index === undefined && places.length > 1)
    throw new Refusal("ambiguous_selector", `The words are there ${places.length} times.`, {
      hint: "Give more words, a smaller element, or --index, which starts at 0.",
    });
  const place = places[index ?? 0];
  if (!place?.[0]) throw notFound();
  return [place.index, place.index + place[0].length];
}

function notFound(): NotYet {
  return new NotYet(
    new Refusal("element_not_found", "The element does not show those words.", {
      hint: "See its text with `abg get text`.",
    }),
  );
}
