// The fields whose values a page has taken back, until a result of that tab has said so.
import type { ElementRef } from "../../generated/protocol";
import type { Share } from "../tabs/shares";

const mostKept = 20;
const untold = new WeakMap<Share, ElementRef[]>();

export function noteReverted(share: Share, element: ElementRef): void {
  const others = untold.get(share)?.filter(({ ref }) => ref !== element.ref) ?? [];
  untold.set(share, [...others, element].slice(-mostKept));
}

export function takeReverted(share: Share): ElementRef[] | undefined {
  const elements = untold.get(share);
  untold.delete(share);
  return elements;
}
