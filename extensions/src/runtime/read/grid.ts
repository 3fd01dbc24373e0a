import { Refusal } from "../../shared/refusal";
import { is } from "../dom/tree";

const mostCells = 2_000_000;
/** HTML's own limit for a span, and so for how far one cell can push the next. */
const widestSpan = 1000;

export type TablePart = "table" | "group" | "row" | "cell";

const partsByTag = new Map<string, TablePart>([
  ["table", "table"],
  ["tr", "row"],
  ...["thead", "tbody", "tfoot"].map((tag): [string, TablePart] => [tag, "group"]),
  ...["td", "th"].map((tag): [string, TablePart] => [tag, "cell"]),
]);
const partsByRole = new Map<string, TablePart>([
  ["rowgroup", "group"],
  ["row", "row"],
  ...["table", "grid", "treegrid"].map((role): [string, TablePart] => [role, "table"]),
  ...["cell", "gridcell", "columnheader", "rowheader"].map((role): [string, TablePart] => [role, "cell"]),
]);

export function tablePartOf(element: Element): TablePart | undefined {
  return partsByRole.get(element.getAttribute("role") ?? "") ?? partsByTag.get(element.localName);
}

/** A table that holds other tables and has no headers, or has one cell to a row, is there for layout. */
export function isDataTable(element: Element): boolean {
  const role = element.getAttribute("role");
  if (role) return partsByRole.get(role) === "table";
  if (!is(element, "table")) return false;
  return (
    element.querySelector(":scope > * > tr > th") !== null ||
    (!element.querySelector("table") && element.querySelector("td + td") !== null)
  );
}

/** Puts cells in their rows and columns. */
export class Grid {
  readonly rows: string[][] = [];
  readonly rowElements: Element[] = [];
  readonly #repeat: boolean;
  /** By column: the cells of earlier rows that reach further down. */
  readonly #hanging = new Map<number, { text: string; rowsLeft: number }>();
  #column = 0;
  #cells = 0;

  /** With `repeat`, a cell's text is in each place that it spans, and otherwise only in the first. */
  constructor(repeat: boolean) {
    this.#repeat = repeat;
  }

  /** No cell reaches from one group of rows into the next. */
  startGroup(): void {
    this.#hanging.clear();
  }

  startRow(element: Element): void {
    const row: string[] = [];
    this.rowElements.push(element);
    this.rows.push(row);
    this.#column = 0;
    for (const [column, cell] of this.#hanging) {
      this.#put(row, column, cell.text);
      if (--cell.rowsLeft === 0) this.#hanging.delete(column);
    }
  }

  add(cell: Element, text: string): void {
    const row = this.rows.at(-1);
    if (!row) return;
    const { colSpan, rowSpan } = cell as Partial<HTMLTableCellElement>;
    const across = Math.min(colSpan ?? (Number(cell.ariaColSpan) || 1), widestSpan);
    const down = rowSpan ?? Number(cell.ariaRowSpan ?? 1);
    this.#column = Math.max(this.#column, Math.min(Number.parseInt(cell.ariaColIndex ?? "", 10) || 0, widestSpan) - 1);
    while (row[this.#column] !== undefined) this.#column++;
    const copy = this.#repeat ? text : "";
    for (let i = 0; i === 0 || i < across; i++, this.#column++) {
      this.#put(row, this.#column, i === 0 ? text : copy);
      // A span of 0 reaches the end of the group, since counting down from -1 never ends.
      if (down === 0 || down > 1) this.#hanging.set(this.#column, { text: copy, rowsLeft: down - 1 });
    }
  }

  /** The rows, all as wide as the widest. */
  filled(): string[][] {
    const length = this.rows.reduce((widest, row) => Math.max(widest, row.length), 0);
    if (length * this.rows.length > mostCells) throw tooManyCells();
    return this.rows.map((row) => Array.from({ length }, (_, i) => row[i] ?? ""));
  }

  #put(row: string[], column: number, text: string): void {
    if (++this.#cells > mostCells) throw tooManyCells();
    row[column] = text;
  }
}

function tooManyCells(): Refusal {
  return new Refusal("too_large", `A table has more than ${mostCells.toLocaleString("en")} cells.`, {
    hint: "Read it with `abg read --format text`.",
  });
}
