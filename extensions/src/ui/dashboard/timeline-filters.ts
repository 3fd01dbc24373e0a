import { onPress } from "../common/controls";
import { find } from "../common/dom";
import { visibleText } from "../common/foreign-text";
import { language, message } from "../common/i18n";
import { listOf } from "./list";
import type { AuditRow } from "./operations";

const fields = ["action", "ref", "origin", "agent", "outcome"] as const;

/** Wires up the filters, and returns the function that offers the rows' values in them and gives the rows that pass. */
export function timelineFilters(changed: () => void): (rows: AuditRow[]) => AuditRow[] {
  const form = find<HTMLFormElement>("#filters");
  const search = find<HTMLInputElement>("#filter-text");
  const clear = find<HTMLButtonElement>("#clear-filters");
  const order = new Intl.Collator(language(), { numeric: true }).compare;
  const menus = fields.map((field) => {
    const menu = find<HTMLSelectElement>(`#filter-${field}`);
    const offer = listOf(menu, (value: string) => new Option(value ? visibleText(value) : message("filterAny"), value));
    return { field, menu, offer };
  });

  form.addEventListener("input", changed);
  form.addEventListener("submit", (event) => event.preventDefault());
  onPress(clear, () => {
    form.reset();
    search.focus();
    changed();
  });

  return (rows) => {
    for (const { field, menu, offer } of menus)
      offer([...new Set(["", menu.value, ...rows.map((row) => row[field] ?? "")])].sort(order));
    const chosen = menus.filter(({ menu }) => menu.value).map(({ field, menu }) => [field, menu.value] as const);
    const words = search.value.toLowerCase().match(/\S+/g) ?? [];
    clear.disabled = chosen.length + words.length === 0;
    return rows.filter((row) => chosen.every(([field, value]) => row[field] === value) && mentions(row, words));
  };
}

function mentions(row: AuditRow, words: string[]): boolean {
  if (words.length === 0) return true;
  const details = Object.entries(row.details ?? {}).flat();
  const parts = [...fields.map((field) => row[field]), row.selector, row.reason, row.approval?.outcome, ...details];
  const text = parts.join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}
