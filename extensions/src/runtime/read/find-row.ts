import { lineage } from "../dom/tree";
import { isMarkedRow } from "../rows";

const buttons = "button, [role=button]";
const controls = `${buttons}, a, label, select`;
const kindOf = ({ localName, classList }: Element): string => `${localName}.${classList[0] ?? ""}`;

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
  // Cards whose titles are links have no other words either, but they begin alike.
  const [first, peerFirst] = [element, peer].map(({ firstElementChild: child }) => child && kindOf(child));
  if (element.classList.length > 0 && first === peerFirst) return false;
  return hasWordsOnlyIn(peer, controls) || hasWordsOnlyIn(element, buttons);
}

function hasWordsOnlyIn(element: Element, selector: string): boolean {
  const length = (each: Element): number => each.textContent.replace(/\s/g, "").length;
  return [...element.querySelectorAll(selector)].reduce((sum, part) => sum + length(part), 0) >= length(element);
}
