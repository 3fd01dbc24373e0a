import type { Field, Point } from "../../generated/protocol";
import type { InputOutcome, TargetOrPoint } from "../../shared/runtime-protocol";
import { isForeignFrame } from "../dom/tree";
import type { Page } from "../page";
import { nextFrame } from "../until";
import { type Action, atPoint } from "./action";
import { Guard, type Hooks, type Ready } from "./guard";
import { isAt } from "./pointing";
import { scrollersAround } from "./reach";

/** A smooth scroll is over once nothing has moved for this many frames. */
const stillFrames = 4;
const mostFrames = 90;

/** The wheel is for the page, or for a frame in it, not for whatever passes under the pointer. */
export function wheeling(page: Page, target: TargetOrPoint): Action {
  const under = (): { element: Element; point: Point } =>
    atPoint(page, target.point ?? { x: Math.floor(innerWidth / 2), y: Math.floor(innerHeight / 2) });
  return {
    floats: true,
    find() {
      const { element } = under();
      return isForeignFrame(element) ? element : element.ownerDocument.documentElement;
    },
    check() {},
    reach: (element) => ({ element, receiver: element, point: under().point }),
    arm: (ready, hooks) => new WheelGuard(page, ready, hooks, new ScrollWatch(under().element)),
  };
}

/** Tells whether the element, or anything around it, has scrolled. */
export class ScrollWatch {
  readonly #scrollers: Element[];
  readonly #before: string[];

  constructor(element: Element) {
    this.#scrollers = scrollersAround(element);
    this.#before = this.#positions();
  }

  async result(): Promise<Field> {
    let last = this.#positions().join();
    for (let frame = 0, still = 0; still < stillFrames && frame < mostFrames; frame++) {
      await nextFrame();
      const now = this.#positions().join();
      still = now === last ? still + 1 : 0;
      last = now;
    }
    const moved = this.#scrollers[this.#positions().findIndex((position, i) => position !== this.#before[i])];
    return {
      scrolled: moved !== undefined,
      position: moved && { x: Math.round(moved.scrollLeft), y: Math.round(moved.scrollTop) },
    };
  }

  #positions(): string[] {
    return this.#scrollers.map(({ scrollLeft, scrollTop }) => `${scrollLeft} ${scrollTop}`);
  }
}

class WheelGuard extends Guard {
  readonly #watch: ScrollWatch;

  constructor(page: Page, ready: Ready, hooks: Hooks, watch: ScrollWatch) {
    super(page, ready, hooks);
    this.#watch = watch;
    this.listen(["wheel"], (event) => isAt(event, ready.point) && this.decide(true));
  }

  protected override reachedFrame(): boolean {
    return true;
  }

  protected async verify(): Promise<Partial<InputOutcome>> {
    return { field: await this.#watch.result() };
  }
}
