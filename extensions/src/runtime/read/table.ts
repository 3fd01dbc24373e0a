import { maxMessageBytes, type Table, type Target } from "../../generated/protocol";
import { Refusal } from "../../shared/refusal";
import { isTextControl } from "../dom/fields";
import { isVisible } from "../dom/geometry";
import { is } from "../dom/tree";
import type { Appearance, Visibility } from "../dom/visibility";
import { walk } from "../dom/walk";
import { Names } from "../names";
import type { Page } from "../page";
import { recognisable } from "./find";
import { Grid, isDataTable, tablePartOf } from "./grid";
import { type Reader, readSeen, type View, viewOf } from "./seen";
import { TextReader } from "./text";

const mostCandidates = 10;

export function table(page: Page, target: Target): Table {
  const view = viewOf(page);
  const reader = new TableReader(view);
  const hiddenOmitted = readSeen(onlyTable(page, page.one(target), view.visibility), view, reader);
  const all = reader.grid.filled();
  // Spans repeat text, so a small page can make a table that no message holds.
  if (all.flat().reduce((sum, text) => sum + text.length, 0) > maxMessageBytes) {
    throw new Refusal("too_large", `The table is over the limit of ${maxMessageBytes >> 20} MiB.`);
  }
  const head = all.slice(0, reader.headerRows);
  const headers = (head[0] ?? []).map((_, i) => [...new Set(head.map((row) => row[i]))].filter(Boolean).join(" / "));
  const rows = all.slice(reader.headerRows).filter((_, i) => reader.grid.rows[reader.headerRows + i]?.length);
  return { headers, rows, hiddenOmitted };
}

function onlyTable(page: Page, root: Element, visibility: Visibility): Element {
  if (tablePartOf(root) === "table") return root;
  const data: Element[] = [];
  const plain: Element[] = [];
  walk(root, {
    enter(element, parent) {
      if (visibility.look(element, parent).absent) return false;
      if (tablePartOf(element) !== "table" || !isVisible(element)) return true;
      const isData = isDataTable(element);
      (isData ? data : plain).push(element);
      return !isData;
    },
    text() {},
  });
  const found = data.length > 0 ? data : plain;
  if (!found[0]) throw new Refusal("element_not_found", "There is no visible table or grid there.");
  if (found.length === 1) return found[0];
  const names = new Names(page.secrets, visibility);
  throw new Refusal("ambiguous_selector", `There are ${found.length} tables.`, {
    candidates: found.slice(0, mostCandidates).map((element) => recognisable(page, element, names)),
  });
}

/** Whatever is inside a cell is that cell's text, another table too. */
class TableReader implements Reader {
  readonly grid = new Grid(true);
  /** How many rows at the top are headers. */
  headerRows = 0;
  readonly #view: View;
  #cell: { element: Element; text: TextReader; pictures: string[] } | undefined;
  #row = { inHead: false, headers: 0, data: 0 };

  constructor(view: View) {
    this.#view = view;
  }

  enter(element: Element, look: Appearance): boolean {
    const { visibility, secrets } = this.#view;
    if (this.#cell) {
      const shown = this.#stateOf(element);
      if (shown && visibility.seesBox(look, is(element, "input"))) this.text(` ${secrets.scrubber.text(shown)} `, look);
      if (is(element, "img") && visibility.seesBox(look)) this.#cell.pictures.push(element.alt);
      return this.#cell.text.enter(element, look);
    }
    const part = tablePartOf(element);
    if (part === "group") this.grid.startGroup();
    if (part === "cell") this.#cell = { element, text: new TextReader(1), pictures: [] };
    if (part === "row") {
      this.grid.startRow();
      this.#row = { inHead: element.parentElement?.localName === "thead", headers: 0, data: 0 };
    }
    return true;
  }

  leave(element: Element, look: Appearance): void {
    if (this.#cell?.element === element) {
      const text = this.#cell.text.result.trim() || this.#cell.pictures.join(" ").trim();
      this.#cell = undefined;
      this.grid.add(element, text);
      if (element.matches("[role=columnheader], th:not([scope^=row], [role=rowheader])")) this.#row.headers++;
      else if (text !== "") this.#row.data++;
    } else if (this.#cell) {
      this.#cell.text.leave(element, look);
    } else if (tablePartOf(element) === "row" && this.headerRows === this.grid.rows.length - 1) {
      const { inHead, headers, data } = this.#row;
      // Below the real headers, a row with one header is a section's title or has only its label filled in.
      if (inHead || (data === 0 && headers > (this.headerRows === 0 ? 0 : 1))) this.headerRows++;
    }
  }

  text(text: string, look: Appearance): void {
    this.#cell?.text.text(text, look);
  }

  /** What a field shows. A secret one shows nothing. */
  #stateOf(element: Element): string | undefined {
    const { secrets } = this.#view;
    if (isTextControl(element)) return secrets.kindOf(element) === "secret" ? "" : secrets.valueInPassing(element);
    if (is(element, "select")) return [...element.selectedOptions].map((option) => option.label).join(", ");
    if (is(element, "input") && /^(checkbox|radio)$/.test(element.type)) return element.checked ? "[x]" : "[ ]";
    return undefined;
  }
}
