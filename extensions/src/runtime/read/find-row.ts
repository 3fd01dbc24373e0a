import { parentOf, within } from "../dom/tree";
import { isMarkedRow, repeats } from "../rows";

/**
 * The matches that are in the same row or card as an element. A card is known only by neighbours that are built the
 * same way, and so are the lines inside it, so it is the smallest thing around the element that has any match.
 */
export function inRowOf(element: Element, matches: Element[]): Element[] {
  for (let row: Element | null = element; row && !row.matches("body, main, [role=main]"); row = parentOf(row)) {
    const around = row;
    const inside = matches.filter((match) => within(around, match) && !isInOtherRow(match, around));
    const neighbours = [row.previousElementSibling, row.nextElementSibling];
    const peersMatch =
      repeats(row) && neighbours.some((other) => other && matches.some((match) => within(other, match)));
    if (inside.length > 0 || isMarkedRow(row) || peersMatch) return inside;
  }
  return [];
}

/** A table or a list of cards below the element has rows of its own. A row's bar of buttons is not one. */
function isInOtherRow(match: Element, around: Element): boolean {
  if (isMarkedRow(around)) return false;
  for (let each: Element | null = match; each && each !== around; each = parentOf(each))
    if (each.matches("tr, [role=row], article")) return true;
  return false;
}
