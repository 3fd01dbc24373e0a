import type { GetArgs, Measurement, Property, Target } from "../../generated/protocol";
import { Refusal } from "../../shared/refusal";
import { codeEditorAround, codeEditorAt } from "../dom/code-editors";
import { fieldKindOf, isDisabled, isEditable } from "../dom/fields";
import { boxOf, isVisible } from "../dom/geometry";
import { isControl } from "../dom/roles";
import { frameOf, is, isFrame, shadowOf } from "../dom/tree";
import { wholeValue } from "../editors/value";
import type { Page } from "../page";
import { attributeOf } from "./attributes";
import { htmlOf } from "./html";
import { readSeen, viewOf } from "./seen";
import { isChecked, showsElement } from "./states";
import { TextReader } from "./text";

export function get(page: Page, args: GetArgs, mayDisturb: () => void): Property | Promise<Property> {
  if (args.property === "title") return { value: page.documentOf(args).title };
  if (args.property === "url") return { value: page.documentOf(args).URL };
  if (args.property === "count") return { value: page.all(args).length };
  if (args.property === "visible") return { value: showsElement(page, args) };
  const element = page.one(args);
  switch (args.property) {
    case "text": {
      const reader = new TextReader();
      const hiddenOmitted = readSeen(element, viewOf(page), reader);
      return { value: reader.result, hiddenOmitted };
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

/** The zoom is the worker's to fill in: a page cannot tell it from the pixel ratio. */
export function measure(page: Page, target: Target, reveal: (element: Element | null) => void): Measurement {
  const named = target.selector !== undefined || target.ref !== undefined;
  const element = named ? page.one(target) : frameOf(page.documentOf(target));
  if (element && !isVisible(element)) throw new Refusal("element_not_found", "The element is not visible.");
  reveal(element);
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return {
    viewport: { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight, pixelRatio: devicePixelRatio, zoom: 1 },
    box: element ? boxOf(element) : { x: -scrollX, y: -scrollY, width: scrollWidth, height: scrollHeight },
  };
}
