// A list that re-renders often keeps its elements and changes their content. An element is then the same node, but no
// longer the same thing. What tells is the text of the row that it is in.
import { isEditable } from "./dom/fields";
import { hostOf, isElement, isText, shadowOf } from "./dom/tree";

const rowTags = new Set(["tr", "li", "article"]);
const rowRoles = new Set(["row", "listitem", "option", "treeitem", "article"]);
const mostLevels = 7;
const mostCharacters = 400;
const mostNodes = 150;

/** The text that identifies the element's row, or "" outside a list. Its own text counts only if there is no other. */
export function rowTextOf(element: Element): string {
  let bare = false;
  let row: Element | null = element;
  for (let level = 0; row && level < mostLevels; level++) {
    if (rowTags.has(row.localName) || rowRoles.has(row.getAttribute("role") ?? "") || (level > 0 && repeats(row))) {
      const text = row === element ? "" : textOf(row, element);
      if (text !== "") return text;
      bare = true;
      if (row.localName === "li" || row.localName === "tr" || row === element) break;
    }
    row = row.parentElement ?? (row.parentNode && hostOf(row.parentNode));
  }
  return bare ? textOf(element) : "";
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
    if (isText(node)) text += ` ${node.data.trim()}`.trimEnd();
    else if (
      isElement(node) &&
      node !== without &&
      !/^(button|textarea|select|style|script|time)$/.test(node.localName)
    ) {
      if (!node.hasAttribute("contenteditable") || !isEditable(node)) pending.push(node.firstChild);
    }
  }
  return text.trim();
}
