import type { Point } from "../../generated/protocol";
import type { Landing } from "../../shared/runtime-protocol";
import { elementAt } from "../dom/geometry";
import { closest, is, windowOf } from "../dom/tree";

const pointerEvents = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "contextmenu",
  "dblclick",
];
const keyEvents = ["keydown", "keypress", "beforeinput", "keyup"];

interface Watch {
  element: Element;
  /** For pointer input. Without it the keyboard is watched. */
  point?: Point;
  /** The text that will be typed, which tells our input from the user's own. */
  text?: string;
  /** Whether input that arrives now reaches the element as it was approved. */
  onTarget(): boolean;
  landed(): void;
  /** The click is over, and has left nothing for a later task to start. */
  finished(): void;
}

/**
 * Watches a write's input arrive. The page can change between aiming and landing, so the check that counts is made
 * here, and input that would reach something else is stopped.
 */
export class Guard {
  readonly armedAt = performance.now();
  readonly #watch: Watch;
  readonly #over = new AbortController();
  readonly #address = location.href;
  #arrival: Landing["arrival"] = "unseen";
  #pressed = false;
  #submitting = false;
  #click: MouseEvent | undefined;
  #navigation: NavigateEvent | undefined;
  /** While the runtime sends the events itself they are untrusted, like those that a page can forge. */
  performing = false;

  constructor(watch: Watch) {
    this.#watch = watch;
    const options = { capture: true, signal: this.#over.signal };
    for (const type of watch.point ? pointerEvents : keyEvents) {
      windowOf(watch.element).addEventListener(type, (event) => this.#arrive(event), options);
    }
    for (const scope of new Set([windowOf(watch.element), watch.element.getRootNode()])) {
      scope.addEventListener("formdata", () => (this.#submitting = true), options);
    }
    window.navigation?.addEventListener("navigate", (event) => (this.#navigation = event), options);
  }

  disarm(): void {
    this.#over.abort();
  }

  /** For input that is known to have arrived without an event to show it. */
  confirm(): void {
    if (this.#arrival !== "unseen") return;
    this.#arrival = "landed";
    this.#watch.landed();
  }

  get landing(): Landing {
    const navigation = this.#navigation;
    const moved = location.href !== this.#address;
    const abandoned =
      !navigation || navigation.defaultPrevented || navigation.signal.aborted || navigation.downloadRequest !== null;
    const replaced = this.#pressed && !this.#click && !this.#watch.element.isConnected;
    return {
      arrival: this.#arrival,
      leaving: !abandoned && !navigation.destination.sameDocument && !window.navigation?.transition && !moved,
      movedTo: moved ? location.href : undefined,
      opening: this.#opensTab(),
      warning: replaced
        ? "The element took the press, but the page removed it before the click was complete."
        : undefined,
    };
  }

  #opensTab(): boolean {
    const click = this.#click;
    const link = closest(this.#watch.element, (element) => element.matches("a[href]"));
    if (
      !click ||
      click.defaultPrevented ||
      click.button === 2 ||
      !link ||
      !is(link, "a") ||
      link.hasAttribute("download")
    )
      return false;
    return link.target === "_blank" || click.button === 1 || click.ctrlKey || click.metaKey || click.shiftKey;
  }

  #arrive(event: Event): void {
    if (!(event.isTrusted || this.performing) || !this.#isOurs(event)) return;
    if (this.#arrival === "unseen") {
      if (this.#watch.onTarget()) this.confirm();
      else this.#arrival = "missed";
    }
    if (this.#arrival === "missed") {
      event.stopImmediatePropagation();
      // Cancelling pointerdown would hold back the mousedown, whose default action moves the focus.
      if (event.type !== "pointerdown") event.preventDefault();
      return;
    }
    this.#pressed ||= event.type === "pointerdown";
    if (/click$|^contextmenu$/.test(event.type)) this.#click ??= event as MouseEvent;
    if (event === this.#click && event.type === "click") {
      // Added now, it runs after all the page's own listeners.
      const options = { once: true, signal: this.#over.signal };
      event.currentTarget?.addEventListener("click", (last) => last === event && this.#dispatched(event), options);
    }
  }

  /**
   * After input, Chrome holds every task back until it has drawn a frame, the worker's question included. A click with
   * no default action to come can be reported without waiting for that.
   */
  #dispatched(click: Event): void {
    const acts = (element: Element): boolean =>
      element.matches("a, area, input, label, summary, select, option") ||
      (is(element, "button") && element.form !== null && element.type !== "button");
    const { element, point } = this.#watch;
    const hit = point && elementAt(element.ownerDocument, point);
    const moreToCome = !click.defaultPrevented && (closest(element, acts) || closest(hit ?? null, acts));
    if (!moreToCome && !this.#submitting) this.#watch.finished();
  }

  #isOurs(event: Event): boolean {
    const { point, text } = this.#watch;
    if (point) {
      const { clientX, clientY } = event as MouseEvent;
      return Math.abs(clientX - point.x) < 2 && Math.abs(clientY - point.y) < 2;
    }
    if (this.#arrival !== "unseen") return true;
    const lines = (typed: string | null | undefined): string => typed?.replace(/\s/g, "") ?? "";
    return text
      ? event.type === "beforeinput" && lines((event as InputEvent).data) === lines(text)
      : (event as KeyboardEvent).key === "Delete";
  }
}
