import { type ComponentChildren, render } from "preact";

export type Content = ComponentChildren;

/** Finds a part of our own markup. A missing one is a bug, so it throws. */
export function find<T extends HTMLElement = HTMLElement>(selector: string, root: ParentNode = document): T {
  const found = root.querySelector<T>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

/** Fills a part of a page whose frame is plain HTML. */
export function setContent(element: HTMLElement, ...children: Content[]): void {
  render(children, element);
}
