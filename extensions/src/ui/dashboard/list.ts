/**
 * Returns the function that shows items in a container. An item that is as it was keeps its element, and with it the
 * reader's selection. The focus passes to the control of the same id, or else to the section.
 */
export function listOf<Item>(container: HTMLElement, build: (item: Item) => HTMLElement): (items: Item[]) => void {
  let built = new Map<string, HTMLElement>();
  return (items) => {
    const focused = container.contains(document.activeElement) ? document.activeElement : null;
    const before = built;
    built = new Map();
    for (const item of items) {
      const key = JSON.stringify(item);
      built.set(key, before.get(key) ?? build(item));
    }
    for (const [key, element] of before) if (!built.has(key)) element.remove();
    let place = container.firstElementChild;
    for (const element of built.values()) {
      if (element === place) place = place.nextElementSibling;
      else container.insertBefore(element, place);
    }
    if (focused && !focused.isConnected)
      (document.getElementById(focused.id) ?? container.closest("section"))?.focus({ preventScroll: true });
  };
}
