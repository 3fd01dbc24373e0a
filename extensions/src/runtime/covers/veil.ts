import type { Secrets } from "../secrets";
import { hiddenIn } from "./cover";
import { greyOut, showsThrough, unmaskable } from "./grey-box";
import { highlight, holderOf } from "./text";

/** While the tab is recorded, keeps all that is masked in it covered. */
export class Veil {
  readonly #secrets: Secrets;
  readonly #masks = new Map<Element, Animation>();
  readonly #observer = new MutationObserver(() => this.#changed());
  /** What is grey besides the secret fields. It is unknown once the page has changed. */
  #boxes: Element[] | undefined;
  /** Takes the highlights and the listeners away. */
  readonly #undo: (() => unknown)[] = [];
  #frame: number | undefined;
  /** The page's own callbacks for this frame may come after ours. */
  #aboutToPaint = false;
  #failed = false;

  constructor(secrets: Secrets, closed: AbortSignal) {
    this.#secrets = secrets;
    closed.addEventListener("abort", () => this.set(false));
  }

  /** It throws if a secret has shown since the veil was put on, so that the footage is not kept. */
  set(on: boolean): void {
    if (this.#frame !== undefined) cancelAnimationFrame(this.#frame);
    if (on) {
      this.#beforeEachPaint();
      if (this.#failed) throw unmaskable();
    } else {
      [this.#frame, this.#boxes, this.#failed] = [undefined, undefined, false];
      this.#forget();
      this.#cover([]);
    }
  }

  #changed(): void {
    this.#boxes = undefined;
    if (this.#aboutToPaint) this.#update();
  }

  #beforeEachPaint(): void {
    this.#update();
    this.#aboutToPaint = true;
    setTimeout(() => (this.#aboutToPaint = false));
    this.#frame = requestAnimationFrame(() => this.#beforeEachPaint());
  }

  #update(): void {
    this.#boxes ??= this.#lookAgain();
    // Password fields too: the page could reveal one later in the same frame.
    const boxes = [...this.#secrets.fields, ...this.#boxes];
    this.#cover(boxes);
    this.#failed ||= boxes.some(showsThrough);
  }

  #lookAgain(): Element[] {
    this.#forget();
    const { fields, passages } = hiddenIn(this.#secrets);
    const listening = new AbortController();
    this.#undo.push(() => listening.abort());
    const options = { capture: true, signal: listening.signal };
    for (const scope of passages.keys()) {
      this.#observer.observe(scope, { subtree: true, childList: true, characterData: true });
      for (const type of ["input", "load", "selectionchange"])
        scope.addEventListener(type, () => this.#changed(), options);
    }
    const holders = [...passages].flatMap(([scope, found]) => highlight(scope, found, this.#undo).map(holderOf));
    return [...fields.keys(), ...holders];
  }

  #forget(): void {
    this.#observer.disconnect();
    for (const step of this.#undo.splice(0)) step();
  }

  #cover(boxes: Element[]): void {
    const wanted = new Set(boxes);
    for (const [box, animation] of this.#masks) {
      if (wanted.has(box) && animation.playState !== "idle") continue;
      animation.cancel();
      this.#masks.delete(box);
    }
    for (const box of wanted) if (!this.#masks.has(box)) this.#masks.set(box, greyOut(box));
  }
}
