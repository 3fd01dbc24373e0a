import { maxMessageBytes, type Table, type TableArgs, type Target } from "../../generated/protocol";
import { Refusal } from "../../shared/refusal";
import type { Appearance } from "../dom/appearance";
import { isTextControl } from "../dom/fields";
import { isVisible } from "../dom/geometry";
import { is } from "../dom/tree";
import type { Visibility } from "../dom/visibility";
import { walk } from "../dom/walk";
import { Names } from "../names";
import type { Page } from "../page";
import type { TimeLimit } from "../until";
import { AsShown } from "./as-shown";
import { recognisable } from "./find";
import { Grid, isDataTable, tablePartOf } from "./grid";
import { namedIcons } from "./pictures";
import { undrawnLists } from "./scroller";
import { collect, type Piece } from "./scrolling";
import { type Reader, readSeen, styledViewOf, type View, viewOf } from "./seen";
import { TextReader } from "./text";

const mostCandidates = 10;

export function table(page: Page, target: Target): Table {
  const { anchors: _anchors, ...found } = readTable(page, target);
  return found;
}

export async function tableScrolling(
  page: Page,
  args: TableArgs,
  limit: TimeLimit,
  mayDisturb: () => void,
): Promise<Table> {
  let { headers, hiddenOmitted } = readTable(page, args);
  const root = (): Element => onlyTable(page, page.one(args), viewOf(page).visibility);
  const take = (): Piece<string[]>[] => {
    const now = readTable(page, args);
    if (now.headers.length > 0) headers = now.headers;
    // A virtual table keeps the room of the rows that are not drawn with empty ones.
    return now.rows.flatMap((item, i) =>
      item.some(Boolean) ? { item, text: item.join(" | "), anchor: now.anchors[i] as Element } : [],
    );
  };
  const { items, complete } = await collect(page, { root, take, mostChars: args.maxChars, mayDisturb }, limit);
  return { headers, rows: items, hiddenOmitted, unread: complete ? undefined : ["scroll"] };
}

function readTable(page: Page, target: Target): Table & { anchors: Element[] } {
  const view = styledViewOf(page, false, false);
  const reader = new TableReader(view);
  const root = onlyTable(page, page.one(target), view.visibility);
  const hiddenOmitted = readSeen(root, view, new AsShown(reader, view, { generated: true, struck: true }));
  const all = reader.grid.filled();
  // Spans repeat text, so a small page can make a table that no message holds.
  if (all.flat().reduce((sum, text) => sum + text.length, 0) > maxMessageBytes) {
    throw new Refusal("too_large", `The table is over the limit of ${maxMessageBytes >> 20} MiB.`);
  }
  const head = all.slice(0, reader.headerRows);
  const headers = (head[0] ?? []).map((_, i) => [...new Set(head.map((row) => row[i]))].filter(Boolean).join(" / "));
  const isData = (_: unknown, i: number): unknown => i >= reader.headerRows && reader.grid.rows[i]?.length;
  const unread = undrawnLists(root).length > 0 ? (["scroll"] as Table["unread"]) : undefined;
  return { headers, rows: all.filter(isData), hiddenOmitted, unread, anchors: reader.grid.rowElements.filter(isData) };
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
  readonly #names: Names;
  readonly #icons = namedIcons();
  #cell: { element: Element; text: TextReader; pictures: string[] } | undefined;
  #row = { inHead: false, headers: 0, data: 0 };

  constructor(view: View) {
    this.#view = view;
    this.#names = new Names(view.secrets, view.visibility);
  }

  enter(element: Element, look: Appearance): boolean {
    const { visibility, secrets } = this.#view;
    if (this.#cell) {
      const shown = this.#stateOf(element);
      if (shown && visibility.seesBox(look, is(element, "input"))) this.text(` ${secrets.scrubber.text(shown)} `, look);
      if ((is(element, "img") || this.#icons.has(element)) && visibility.seesBox(look))
        this.#cell.pictures.push(this.#names.accessible(element, "img"));
      return this.#cell.text.enter(element, look);
    }
    const part = tablePartOf(element);
    if (part === "group") this.grid.startGroup();
    if (part === "cell") this.#cell = { element, text: new TextReader(1), pictures: [] };
    if (part === "row") {
      this.grid.startRow(element);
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
