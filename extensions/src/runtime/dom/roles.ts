import { getRole } from "dom-accessibility-api";
import { isEditingHost } from "./fields";
import { is } from "./tree";

const set = (words: string): Set<string> => new Set(words.split(" "));

const widgets = set(
  "button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem",
);

/** The roles that take their name from their content. */
export const namedByContent = set(
  "button checkbox heading link menuitem menuitemcheckbox menuitemradio option radio switch tab tooltip treeitem",
);

const plainTags = set("div span code em strong b i pre br small sub sup");

export function roleOf(element: Element): string {
  if (plainTags.has(element.localName) && !element.hasAttribute("role")) {
    return isEditingHost(element) ? "textbox" : "generic";
  }
  const role = getRole(element);
  if (role && role !== "presentation" && role !== "none" && role !== "document") return role;
  // ARIA gives these no role, though a person operates them.
  if (is(element, "input")) return element.type === "file" ? "button" : "textbox";
  if (is(element, "iframe")) return "iframe";
  if (is(element, "canvas")) return "canvas";
  return isEditingHost(element) ? "textbox" : "generic";
}

/** Whether the markup makes the element a control. A pointer cursor can make it one too. */
export function isControl(element: Element, role = roleOf(element)): boolean {
  if (widgets.has(role)) return true;
  if (!element.hasAttributes()) return false;
  const tabIndex = element.getAttribute("tabindex");
  return (
    (tabIndex !== null && Number(tabIndex) >= 0) ||
    element.hasAttribute("onclick") ||
    element.getAttribute("draggable") === "true"
  );
}
