export type Content = Node | string;

/** Finds a part of our own markup. A missing one is a bug, so it throws. */
export function find<T extends HTMLElement = HTMLElement>(selector: string, root: ParentNode = document): T {
  const found = root.querySelector<T>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Content[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** Leaves equal content alone, so that a selection survives and a live region does not repeat itself. */
export function setContent(element: HTMLElement, ...children: Content[]): void {
  const next = element.cloneNode(false) as HTMLElement;
  next.append(...children);
  if (!next.isEqualNode(element)) element.replaceChildren(...next.childNodes);
}
