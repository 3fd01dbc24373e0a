// What an `inert` attribute or a modal dialog has shut off.

import { elementAt, isVisible } from "./geometry";
import { centreOf } from "./rects";
import { allMatching, closest, frameOf, windowOf, within } from "./tree";

/** Good for one pass over a page that stands still. */
export class Inertness {
  readonly #inert: boolean;
  /** For each document, the dialog that is on top. */
  readonly #modals = new Map<Document, Element>();

  constructor() {
    this.#inert = allMatching("[inert]").size > 0;
    for (const dialog of allMatching('[aria-modal="true"]', "dialog:modal")) {
      const known = this.#modals.get(dialog.ownerDocument);
      if (isVisible(dialog) && (!known || isOnTop(dialog)) && (dialog.matches(":modal") || hasBackdrop(dialog)))
        this.#modals.set(dialog.ownerDocument, dialog);
    }
  }

  holds(element: Element): boolean {
    if (!this.#inert && this.#modals.size === 0) return false;
    const modal = this.#modals.get(element.ownerDocument);
    const nearest = closest(element, (each) => each === modal || each.hasAttribute("inert"));
    // A dialog's menus are often put at the end of the page, and drawn over it.
    if (nearest ? nearest.hasAttribute("inert") : modal && !isOnTop(element)) return true;
    const frame = frameOf(element);
    return frame !== null && this.holds(frame);
  }
}

function isOnTop(element: Element): boolean {
  return within(element, elementAt(element.ownerDocument, centreOf(element.getBoundingClientRect())));
}

/** Banners say that they are modal too. A real one covers the page, or switches its pointer off. */
function hasBackdrop(dialog: Element): boolean {
  const root = dialog.ownerDocument;
  const { clientWidth, clientHeight } = root.documentElement;
  const fills = (each: Element): boolean => {
    const { width, height } = each.getBoundingClientRect();
    const floats = /fixed|absolute/.test(getComputedStyle(each).position);
    return floats && width >= 0.95 * clientWidth && height >= 0.95 * Math.min(clientHeight, windowOf(root).innerHeight);
  };
  if (root.body && getComputedStyle(root.body).pointerEvents === "none") return true;
  const hit = elementAt(root, { x: 2, y: windowOf(root).innerHeight / 2 });
  const cover = closest(hit, fills);
  // An application's own frame fills the window as well, but the hit is then on something in it.
  return cover !== undefined && (cover === hit || within(dialog, hit));
}
