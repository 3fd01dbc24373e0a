import type { Content, Target } from "../../generated/protocol";
import { Refusal } from "../../shared/refusal";
import { namesElement } from "../act/action";
import { codeEditorOf } from "../dom/code-editors";
import { isTextControl } from "../dom/fields";
import { focusedIn } from "../dom/tree";
import { modelOf } from "../editors/model";
import { wholeValue } from "../editors/value";
import type { Page } from "../page";
import { content } from "./content";
import { fieldAt } from "./getters";

/** What is written in a field or an editor, or with no element what is selected. */
export async function draft(page: Page, target: Target, mayDisturb: () => void): Promise<Content> {
  const element = page.one(target);
  const named = namesElement(target);
  const text = named
    ? (await wholeValue(page, fieldAt(element), mayDisturb)).value
    : await selected(page, element.ownerDocument, mayDisturb);
  if (!named && text === "")
    throw new Refusal("element_not_found", "No text is selected.", { hint: "Select some, or use --selector." });
  return content(element, { text });
}

async function selected({ secrets }: Page, root: Document, mayDisturb: () => void): Promise<string> {
  const focused = focusedIn(root);
  const editor = focused && codeEditorOf(focused);
  if (editor) mayDisturb();
  const code = editor ? await modelOf(editor).read() : undefined;
  const field = focused && isTextControl(focused) ? focused : undefined;
  const selection = root.getSelection();
  // The scrubber would not know the part of a secret at which a selection ends.
  const whole = code?.text ?? field?.value;
  const ends = whole === undefined ? [selection?.anchorNode?.nodeValue, selection?.focusNode?.nodeValue] : [whole];
  if ((field && secrets.kindOf(field)) || ends.some((end) => end && secrets.scrubber.masks(end))) {
    throw new Refusal("secret_field", "The selection is in a password, a code or a card number.");
  }
  if (code) return code.selected;
  return field ? field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0) : String(selection ?? "");
}
