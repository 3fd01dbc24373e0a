// A list that re-renders often keeps its elements and changes their content. An element is then the same node, but no
// longer the same thing. What tells is the text of the row that it is in.
import { isEditable, isTextControl, type TextControl } from "./dom/fields";
import { hostOf, isElement, isText, shadowOf } from "./dom/tree";

const rowTags = new Set(["tr", "li", "article"]);
const rowRoles = new Set(["row", "listitem", "option", "treeitem", "article"]);
const changing = new Set(["button", "textarea", "select", "style", "script", "time"]);
const mostLevels = 7;
const mostCharacters = 400;
const mostNodes = 150;
const mostControls = 8;

/** The text that identifies the element's row, or "" outside a list. Its controls count only if it has no other. */
export function rowTextOf(element: Element): string {
  let bare: Element | undefined;
  let row: Element | null = element;
  for (let level = 0; row && level < mostLevels; level++) {
    if (rowTags.has(row.localName) || rowRoles.has(row.getAttribute("role") ?? "") || (level > 0 && repeats(row))) {
      const text = row === element ? "" : textOf(row, element);
      if (text !== "") return text;
      bare ??= row;
      if (row.localName === "li" || row.localName === "tr" || row === element) break;
    }
    row = row.parentElement ?? (row.parentNode && hostOf(row.parentNode));
  }
  return bare ? [controlsOf(bare, element), textOf(element)].join(" ").trim() : "";
}

function controlsOf(row: Element, without: Element): string {
  if (row === without) return "";
  const controls = [...row.querySelectorAll("button, input, textarea")].slice(0, mostControls);
  const labelOf = (control: Element): string => (isTextControl(control) ? givenValue(control) : textOf(control));
  return controls.flatMap((control) => (control === without ? [] : labelOf(control) || [])).join(" ");
}

const values = new WeakMap<TextControl, { given: string; typed?: string }>();

/** The value that the page last gave a field. Typing in it does not make its row another. */
function givenValue(field: TextControl): string {
  const known = values.get(field);
  if (!known) {
    const noteTyping = (): unknown => Object.assign(values.get(field) ?? {}, { typed: field.value });
    field.addEventListener("input", noteTyping);
  }
  if (field.value !== known?.given && field.value !== known?.typed) values.set(field, { given: field.value });
  return field.type === "password" ? "" : (values.get(field)?.given.slice(0, mostCharacters) ?? "");
}

/** Whether a neighbour is built the same way. Table cells are, but their row is what identifies them. */
function repeats(element: Element): boolean {
  const alike = (other: Element | null): boolean =>
    other !== null &&
    other.localName === element.localName &&
    other.classList[0] === element.classList[0] &&
    other.childElementCount === element.childElementCount &&
    other.firstElementChild?.localName === element.firstElementChild?.localName &&
    other.lastElementChild?.localName === element.lastElementChild?.localName;
  return (
    !/^(td|th|p|label|section|form|fieldset)$/.test(element.localName) &&
    (alike(element.nextElementSibling) || alike(element.previousElementSibling))
  );
}

/** Controls are left out: their state changes without the row becoming another. */
function textOf(root: Element, without?: Element): string {
  let text = "";
  const pending: (Node | null)[] = [(shadowOf(root) ?? root).firstChild];
  for (let nodes = 0; pending.length > 0 && nodes < mostNodes && text.length < mostCharacters; nodes++) {
    const node = pending.pop();
    if (!node) continue;
    pending.push(node.nextSibling);
    if (isText(node)) {
      const words = node.data.trim();
      if (words) text += ` ${words}`;
    } else if (isElement(node) && node !== without && !changing.has(node.localName)) {
      if (!node.hasAttribute("contenteditable") || !isEditable(node)) pending.push(node.firstChild);
    }
  }
  return text.trim();
}
