import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { Button } from "../common/button";
import { ignoreSubmit } from "../common/controls";
import { visibleText } from "../common/foreign-text";
import { language, message, phrase } from "../common/i18n";
import type { AuditRow } from "./operations";

const labels = {
  action: "operation",
  ref: "tabLabel",
  origin: "siteLabel",
  agent: "agentLabel",
  outcome: "outcome",
} as const;
const fields = Object.keys(labels) as (keyof typeof labels)[];
const order = new Intl.Collator(language(), { numeric: true }).compare;

export type Filter = Partial<Record<keyof typeof labels | "text", string>>;

export function passes(row: AuditRow, filter: Filter): boolean {
  if (fields.some((field) => filter[field] && filter[field] !== row[field])) return false;
  const words = filter.text?.toLowerCase().match(/\S+/g);
  if (!words) return true;
  const details = Object.entries(row.details ?? {}).flat();
  const parts = [...fields.map((field) => row[field]), row.selector, row.reason, row.approval?.outcome, ...details];
  const text = parts.join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}

/** Each menu offers the values that the rows have. */
export function Filters({
  rows,
  filter,
  onChange,
}: {
  rows: AuditRow[];
  filter: Filter;
  onChange(filter: Filter): void;
}): VNode {
  const search = useRef<HTMLInputElement>(null);
  const clear = (): void => {
    search.current?.form?.reset();
    search.current?.focus();
    onChange({});
  };
  return (
    <form
      id="filters"
      role="search"
      onSubmit={ignoreSubmit}
      onInput={({ currentTarget }) => onChange(Object.fromEntries(new FormData(currentTarget)))}
    >
      <label>
        <span>{phrase("filterText")}</span>{" "}
        <input id="filter-text" name="text" ref={search} type="search" autocomplete="off" spellcheck={false} />
      </label>
      {fields.map((field) => (
        <label>
          <span>{phrase(labels[field])}</span>{" "}
          <select id={`filter-${field}`} name={field}>
            {[...new Set(["", filter[field] ?? "", ...rows.map((row) => row[field] ?? "")])]
              .sort(order)
              .map((value) => (
                <option key={value} value={value}>
                  {value ? visibleText(value) : message("filterAny")}
                </option>
              ))}
          </select>
        </label>
      ))}
      <Button
        id="clear-filters"
        label="clearFilters"
        onPress={clear}
        disabled={!Object.values(filter).some((value) => value.trim())}
      />
    </form>
  );
}
