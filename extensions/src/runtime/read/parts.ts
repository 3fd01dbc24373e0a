// Output is paged between lines and items, so none may be longer than a page.
import type { Secrets } from "../secrets";
import type { BlockContent } from "./blocks";

const longestItem = 20_000;

/** Cuts after white space where there is any. It scrubs first, since the scrubber would not know half a secret. */
export function partsOf(text: string, most: number, { scrubber }: Secrets): string[] {
  if (text.length <= most) return [text];
  return scrubber.text(text).match(new RegExp(`.{1,${most}}$|.{1,${most - 1}}\\s|.{1,${most}}`, "gsu")) ?? [];
}

/** A long block becomes several, each but the first marked as `continued`. */
export function itemsOf(block: BlockContent, secrets: Secrets): object[] {
  const parts =
    block.type === "table"
      ? groupsOf(block.rows).map((rows) => ({ rows }))
      : block.type === "rule"
        ? [{}]
        : partsOf(block.text, longestItem, secrets).map((text) => ({ text }));
  return parts.map((part, i) => ({ ...block, ...part, continued: i > 0 || undefined }));
}

function groupsOf(rows: string[][]): string[][][] {
  const groups: string[][][] = [[]];
  let size = 0;
  for (const row of rows) {
    const length = JSON.stringify(row).length;
    if (size > 0 && size + length > longestItem) {
      groups.push([]);
      size = 0;
    }
    groups.at(-1)?.push(row);
    size += length;
  }
  return groups;
}
