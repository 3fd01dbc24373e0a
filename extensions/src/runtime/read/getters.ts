import type { GetArgs, Property } from "../../generated/protocol";
import { Refusal } from "../../shared/refusal";
import { codeEditorAround, codeEditorAt } from "../dom/code-editors";
import { fieldKindOf, isDisabled, isEditable } from "../dom/fields";
import { boxOf } from "../dom/geometry";
import { isControl } from "../dom/roles";
import { is, isFrame, shadowOf } from "../dom/tree";
import { wholeValue } from "../editors/value";
import type { Page } from "../page";
import { attributeOf } from "./attributes";
import { textOf } from "./content";
import { requireText } from "./documents";
import { htmlOf } from "./html";
import { viewOf } from "./seen";
import { isChecked, showsElement } from "./states";

export function get(page: Page, args: GetArgs, mayDisturb: () => void): Property | Promise<Property> {
  if (args.property === "title") return { value: page.documentOf(args).title };
  if (args.property === "url") return { value: page.documentOf(args).URL };
  if (args.property === "count") return { value: page.all(args).length };
  if (args.property === "visible") return { value: showsElement(page, args) };
  const element = page.one(args);
  switch (args.property) {
    case "text": {
      requireText(element.ownerDocument);
      const { text, hiddenOmitted } = textOf(element, viewOf(page));
      return { value: text, hiddenOmitted };
    }
    case "html":
      return { value: htmlOf(element, page.secrets) };
    case "value":
    case "editable-value":
      return wholeValue(page, fieldAt(element), mayDisturb);
    case "enabled":
      return { value: !isDisabled(fieldAt(element)) };
    case "checked":
      return { value: isChecked(page, element, fieldAt(element)) };
    case "box":
      return { value: boxOf(element) };
    case "attr":
      return { value: attributeOf(page, element, args.name ?? "") };
    case "styles": {
      const style = getComputedStyle(element);
      const dashed = (name: string): string =>
        name.startsWith("--") ? name : name.replace(/[A-Z]/g, "-$&").toLowerCase();
      return {
        value: Object.fromEntries((args.props ?? []).map((name) => [name, style.getPropertyValue(dashed(name))])),
      };
    }
    default:
      throw new Refusal("invalid_argument", "There is no such property.");
  }
}

/**
 * A label stands for its control, and a web component for the one field inside it. An editor's frame, or any part of a
 * code editor, stands for what takes its keys.
 */
export function fieldAt(element: Element): Element {
  if (is(element, "label")) return element.control ?? element;
  const body = isFrame(element) && element.contentDocument?.body;
  if (body && isEditable(body)) return body;
  const inner = shadowOf(element)?.querySelectorAll('input:not([type="hidden"]), textarea, select, [contenteditable]');
  if (inner?.length === 1 && inner[0]) return inner[0];
  // Monaco has a second textarea, for input methods. The fields of an editor's search bar are their own.
  if ((isControl(element) || fieldKindOf(element)) && element.ariaHidden !== "true") return element;
  const [only, other] = [...element.children].flatMap((child) => codeEditorAt(child) ?? []);
  return (codeEditorAround(element) ?? (other ? undefined : only))?.input ?? element;
}
