import type { Target } from "../../generated/protocol";
import { isRefusal, Refusal } from "../../shared/refusal";
import { isVisible } from "../dom/geometry";
import { roleOf } from "../dom/roles";
import { is } from "../dom/tree";
import type { Page } from "../page";

const checkable = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio|option|tab|treeitem)$/;

/** An element that has gone is not visible, also where a ref names it. */
export function showsElement(page: Page, target: Target): boolean {
  try {
    return page.all(target).some(isVisible);
  } catch (cause) {
    if (isRefusal(cause, "stale_ref")) return false;
    throw cause;
  }
}

/** `field` is the control that the element stands for, which may be the element itself. */
export function isChecked(page: Page, element: Element, field: Element): boolean {
  if (is(field, "input") && /^(checkbox|radio)$/.test(field.type)) return field.checked && !field.indeterminate;
  if (is(field, "option")) return field.selected;
  const state = element.ariaChecked ?? element.ariaPressed ?? element.ariaSelected;
  if (state !== null || checkable.test(roleOf(element))) return state === "true";
  throw new Refusal("invalid_argument", `${page.mention(element)} is not something that can be checked.`, {
    hint: "Choose a checkbox, a radio button or a switch.",
  });
}
