// What a person would call a control that the markup gives no name.
import { isElement, isText, parentOf } from "./dom/tree";

const controls = "input, select, textarea, button, a[href], [role], [tabindex], [contenteditable]";
const mostLevels = 3;
const mostSiblings = 4;
const longest = 80;

/** `textOf` gives the text of a node that a person can see. */
export function nearbyWords(element: Element, role: string, textOf: (node: Node) => string): string {
  const tooltip = [...element.attributes].find(({ name }) => /^data-(.*-)?(tooltip(-content)?|title|tip)$/.test(name));
  const tip = tooltip && textOf(tooltip);
  if (tip) return tip;
  const takesValue = element.matches("input, select, textarea, [contenteditable]");
  // A menu or a toolbar shows what it is by its own content.
  if (!takesValue && textOf(element)) return "";
  const icon = takesValue ? undefined : iconOf(element);
  if (icon) return `${icon} icon`;
  const isField = /box$|^(radio|switch|slider|spinbutton)$/.test(role);
  const sides = /^(checkbox|radio|switch)$/.test(role) ? [true, false] : isField ? [false] : [false, true];
  const header = isField && columnHeaderOf(element);
  const words = sides.map((after) => beside(element, after, textOf)).find(Boolean) || (header ? textOf(header) : "");
  // The words beside a field are its label. Those beside a button do not say what it does.
  return words && !isField ? `next to ${words}` : words;
}

function beside(element: Element, after: boolean, textOf: (node: Node) => string): string {
  let node: Element | null = element;
  for (let level = 0; node && level < mostLevels && !node.matches("tr, li, form, body"); level++) {
    if (node.matches("td") && columnHeaderOf(node) && element.matches(":not(button, a, [type=checkbox])")) break;
    let other: Node | null = node;
    for (let step = 0; step < mostSiblings; step++) {
      other = after ? other.nextSibling : other.previousSibling;
      if (!other) break;
      if (isElement(other) && (other.matches(`${controls}, label[for]`) || other.querySelector(controls))) return "";
      const words = isElement(other) || isText(other) ? textOf(other) : "";
      // A sentence is no label.
      if (/[\p{L}\p{N}]/u.test(words))
        return words.length > longest || /\w\w\w\w[.!]$/.test(words) ? "" : words.replace(/\s*:$/, "");
    }
    if (other) break;
    node = parentOf(node);
  }
  return "";
}

function columnHeaderOf(element: Element): Element | undefined {
  const cell = element.closest("td");
  const header = cell?.closest("table")?.querySelector("tr")?.cells[cell.cellIndex];
  return header?.localName === "th" ? header : undefined;
}

/** Icon sets name their pictures in a class or a sprite's id, as in "fa-trash" or "#icon-close". */
function iconOf(element: Element): string | undefined {
  const picture = element.querySelector("svg, i, span:empty") ?? element;
  const hints = `${picture.getAttribute("class")} ${picture.querySelector("use")?.getAttribute("href")}`;
  return [...hints.matchAll(/(?:^|[\s#])(?:fa|bi|mdi|lucide|[a-z]*icons?)-([a-z][a-z-]{0,23})(?!\S)/g)]
    .map(([, name = ""]) => name.replaceAll("-", " "))
    .find((name) => !/^(solid|regular|light|brands|fw|xs|sm|md|lg|xl|small|large|button|btn|only|before)$/.test(name));
}
