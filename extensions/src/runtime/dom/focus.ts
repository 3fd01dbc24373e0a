import { isEditable, isEditingHost, isTextControl } from "./fields";
import { closest, innermostFocus } from "./tree";

export function focusHolder(field: Element): Element {
  return isTextControl(field) || !isEditable(field) ? field : (closest(field, isEditingHost) ?? field);
}

/** A frame of another origin has a focused element even while keys go to the page around it. */
export function getsKeys(): boolean {
  return window === window.top || document.hasFocus();
}

export function hasFocus(field: Element): boolean {
  return innermostFocus(document) === focusHolder(field) && getsKeys();
}
