import type { Content, Target } from "../../generated/protocol";
import { Refusal } from "../../shared/refusal";
import { isTextControl } from "../dom/fields";
import { focusedIn } from "../dom/tree";
import type { Page } from "../page";
import { content } from "./content";
import { fieldAt, valueIn } from "./getters";

/** What is written in a field or an editor, or with no element what is selected. */
export function draft(page: Page, target: Target): Content {
  const element = page.one(target);
  const named = target.selector !== undefined || target.ref !== undefined;
  return content(element, 0, { text: named ? valueIn(page, fieldAt(element)) : selected(page, element.ownerDocument) });
}

function selected({ secrets }: Page, root: Document): string {
  const focused = focusedIn(root);
  const field = focused && isTextControl(focused) ? focused : undefined;
  const selection = root.getSelection();
  const text = field ? field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0) : String(selection ?? "");
  // The scrubber would not know the part of a secret at which a selection ends.
  const ends = field ? [field.value] : [selection?.anchorNode?.nodeValue, selection?.focusNode?.nodeValue];
  if ((field && secrets.kindOf(field)) || ends.some((end) => end && secrets.scrubber.masks(end))) {
    throw new Refusal("secret_field", "The selection is in a password, a code or a card number.");
  }
  if (text === "")
    throw new Refusal("element_not_found", "No text is selected.", { hint: "Select some, or use --selector." });
  return text;
}
