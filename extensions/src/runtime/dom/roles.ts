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

const ariaRoles = new Set([
  ...widgets,
  ...set(
    "alert alertdialog application article banner blockquote caption cell code columnheader complementary contentinfo " +
      "definition deletion dialog document emphasis feed figure form generic grid gridcell group heading image img " +
      "insertion list listitem log main mark marquee math menu menubar meter navigation none note paragraph " +
      "presentation progressbar radiogroup region row rowgroup rowheader scrollbar search sectionfooter sectionheader " +
      "separator status strong subscript superscript table tablist tabpanel term time timer toolbar tooltip tree treegrid",
  ),
]);

const pairs = (words: string): Map<string, string> =>
  new Map(words.split(" ").map((pair) => [pair.replace(/:.*/, ""), pair.replace(/.*:/, "")]));

/** As tag:role. ARIA has no role for a canvas, a frame or a summary, though a person operates them. */
const byTag = pairs(
  "article aside:complementary button canvas dd:definition details:group dialog dt:term fieldset:group figure form " +
    "h1:heading h2:heading h3:heading h4:heading h5:heading h6:heading hr:separator iframe li:listitem main math " +
    "menu:list meter nav:navigation ol:list optgroup:group option output:status progress:progressbar search " +
    "section:region summary:button table tbody:rowgroup textarea:textbox tfoot:rowgroup thead:rowgroup tr:row ul:list",
);
const byInputType = pairs(
  "button checkbox file:button image:button number:spinbutton radio range:slider reset:button submit:button",
);

const focusable = "a[href], button, input, select, textarea, summary, [tabindex], [aria-label], [aria-labelledby]";

/** An element that has none of these has the role of its tag, and is a control only if that role is. */
export const marks = "[role], [contenteditable], [tabindex], [onclick], [draggable]";

export function roleOf(element: Element): string {
  if (!element.hasAttributes()) return implicitRole(element);
  const tokens = element.getAttribute("role")?.toLowerCase().split(/\s+/);
  const given = tokens?.find((token) => ariaRoles.has(token));
  const isNone = given === "none" || given === "presentation";
  if (given && !isNone && given !== "document") return given === "image" ? "img" : given;
  const role = isNone && !element.matches(focusable) ? "generic" : implicitRole(element);
  return role === "generic" && isEditingHost(element) ? "textbox" : role;
}

function implicitRole(element: Element): string {
  const tag = element.localName;
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") ? "link" : "generic";
    case "img":
      return element.getAttribute("alt") === "" && !element.matches(focusable) ? "generic" : "img";
    case "input": {
      const { type, list } = element as HTMLInputElement;
      return byInputType.get(type) ?? (list ? "combobox" : type === "search" ? "searchbox" : "textbox");
    }
    case "select":
      return element.hasAttribute("multiple") || (element as HTMLSelectElement).size > 1 ? "listbox" : "combobox";
    case "header":
    case "footer":
      if (element.parentElement?.closest("article, aside, main, nav, section")) return `section${tag}`;
      return tag === "header" ? "banner" : "contentinfo";
    case "td":
      return element.closest("table")?.getAttribute("role")?.endsWith("grid") ? "gridcell" : "cell";
    case "th":
      return headsRow(element as HTMLTableCellElement) ? "rowheader" : "columnheader";
    default:
      return byTag.get(tag) ?? "generic";
  }
}

function headsRow({ scope, previousElementSibling, nextElementSibling }: HTMLTableCellElement): boolean {
  const isData = (cell: Element | null): boolean => cell !== null && is(cell, "td") && cell.hasChildNodes();
  return scope ? scope.startsWith("row") : isData(previousElementSibling) || isData(nextElementSibling);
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
