import { language } from "../../shared/messages";
import { overlayHosts } from "../dom/tree";
import { create } from "./elements";
import styles from "./overlay.css";

/** What happens in the overlay is none of the page's business: a key in a comment must not be its shortcut. */
const contained =
  `keydown keyup keypress beforeinput input paste copy cut focusin focusout pointerdown pointermove pointerup
  mousedown mousemove mouseup click dblclick contextmenu touchstart touchend wheel`.split(/\s+/);

/** A surface above the page, in a closed shadow root. It parses no markup, so no policy of the page applies to it. */
export class Layer {
  readonly surface = create("div", "surface");
  readonly host = document.createElement("div");
  #shown: AbortController | undefined;

  constructor() {
    overlayHosts.add(this.host);
    const root = this.host.attachShadow({ mode: "closed" });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    root.adoptedStyleSheets = [sheet];
    Object.assign(this.surface, { popover: "manual", lang: language() });
    root.append(this.surface);
    for (const type of contained) root.addEventListener(type, (event) => event.stopPropagation());
  }

  /** Also puts it back if the page has removed it. With `raise` it goes above what the page has opened since. */
  show(raise: boolean): void {
    // All that is outside a modal dialog takes no input.
    const parent = [...document.querySelectorAll("dialog:modal")].at(-1) ?? document.documentElement;
    if (!parent) return; // The document has only begun to arrive.
    if (this.host.parentNode !== parent || raise) parent.append(this.host);
    if (!this.surface.matches(":popover-open")) this.surface.showPopover();
    this.surface.style.zoom = String(1 / (parent.currentCSSZoom || 1));
    if (this.#shown) return;
    this.#shown = new AbortController();
    // A page's focus trap would take the focus back.
    const hide = (event: FocusEvent): void => {
      if (event.target === this.host || event.relatedTarget === this.host) event.stopImmediatePropagation();
    };
    addEventListener("focusout", hide, { capture: true, signal: this.#shown.signal });
  }

  hide(): void {
    this.#shown?.abort();
    this.#shown = undefined;
    this.host.remove();
  }

  /** Lets hit tests reach the page. */
  seeThrough<T>(look: () => T): T {
    this.surface.classList.add("see-through");
    try {
      return look();
    } finally {
      this.surface.classList.remove("see-through");
    }
  }
}
