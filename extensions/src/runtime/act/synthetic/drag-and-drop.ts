// HTML5 drag and drop.
import { closest, is, isLive, windowOf } from "../../dom/tree";
import { fire } from "./events";
import { mouseInit, type PointerHit } from "./pointer-events";

export class DragAndDrop {
  readonly #source: Element;
  readonly #data: DataTransfer;
  #over: Element | undefined;
  #accepted = false;

  private constructor(source: Element) {
    this.#source = source;
    this.#data = new (windowOf(source).DataTransfer)();
    const address = is(source, "a") ? source.href : is(source, "img") ? source.src : "";
    if (address) for (const type of ["text/uri-list", "text/plain"]) this.#data.setData(type, address);
  }

  /** Returns nothing if what was pressed is not draggable, or the page cancels the drag. */
  static async start(press: PointerHit): Promise<DragAndDrop | undefined> {
    const source = closest(press.element, (element) => (element as HTMLElement).draggable);
    if (!source) return undefined;
    const drag = new DragAndDrop(source);
    return (await drag.#fire("dragstart", source, press)) ? drag : undefined;
  }

  async moveTo(pointerHit: PointerHit): Promise<void> {
    const [from, to] = [this.#over, pointerHit.element];
    await this.#fire("drag", this.#source, pointerHit);
    if (from !== to) {
      this.#over = to;
      await this.#fire("dragenter", to, pointerHit, from);
      if (from && isLive(from)) await this.#fire("dragleave", from, pointerHit, to);
    }
    this.#accepted = !(await this.#fire("dragover", to, pointerHit));
  }

  async drop(pointerHit: PointerHit): Promise<void> {
    if (this.#over !== pointerHit.element) await this.moveTo(pointerHit);
    await this.#fire(this.#accepted ? "drop" : "dragleave", pointerHit.element, pointerHit);
    await this.#fire("dragend", this.#source, pointerHit);
  }

  #fire(type: string, target: Element, pointerHit: PointerHit, other?: Element): Promise<boolean> {
    const init = {
      ...mouseInit(pointerHit),
      cancelable: type !== "dragleave" && type !== "dragend",
      relatedTarget: other?.ownerDocument === target.ownerDocument ? other : null,
      dataTransfer: this.#data,
    };
    return fire(target, new (windowOf(target).DragEvent)(type, init));
  }
}
