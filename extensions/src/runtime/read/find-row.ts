import { lineage } from "../dom/tree";
import { isMarkedRow } from "../rows";

const controls = "a, button, label, select, [role=button]";

/**
 * The matches that are in the same row or card as one of the labels. A card is known only by neighbours of its kind, and
 * so are the lines inside it, so it is the smallest thing around a label that has any match.
 */
export function inRowsOf(labels: Element[], matches: Element[]): Element[] {
  const below = new Map<Element, Element[]>();
  for (const match of matches) {
    for (const around of lineage(match)) {
      if (!below.get(around)?.push(match)) below.set(around, [match]);
      // A table or a feed further out has rows of its own.
      if (around.matches("tr, [role=row], article")) break;
    }
  }
  const kindOf = ({ localName, classList }: Element): string => `${localName}.${classList[0] ?? ""}`;
  const kindsWithMatch = new Map<Element | null, Set<string>>();
  for (const around of below.keys())
    kindsWithMatch.set(
      around.parentElement,
      (kindsWithMatch.get(around.parentElement) ?? new Set()).add(kindOf(around)),
    );
  const isCard = (element: Element): boolean =>
    kindsWithMatch.get(element.parentElement)?.has(kindOf(element)) === true && !isPartOfCard(element, below);
  const rowOf = (label: Element): Element | undefined =>
    lineage(label).find(
      (each) => below.has(each) || isMarkedRow(each) || isCard(each) || each.matches("main, [role=main]"),
    );
  const rows = labels.map(rowOf).filter((row) => row && !row.matches("html, body, main, [role=main]"));
  const kept = new Set(rows.flatMap((row) => below.get(row as Element) ?? []));
  return matches.filter((match) => kept.has(match));
}

/** A card's lines are often plain elements of one tag. The one with its buttons has no words but theirs. */
function isPartOfCard(element: Element, below: Map<Element, Element[]>): boolean {
  if (element.matches("td, th, [role$=cell], [role$=header]")) return true;
  const peer = [...(element.parentElement?.children ?? [])].find((other) => below.has(other));
  if (!peer || peer.matches(controls)) return true;
  const length = (each: Element): number => each.textContent.replace(/\s/g, "").length;
  return [...peer.querySelectorAll(controls)].reduce((sum, control) => sum + length(control), 0) >= length(peer);
}
