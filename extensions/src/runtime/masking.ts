import type { MaskingCalls } from "../shared/masking-protocol";
import type { Holds } from "./act/holds";
import { rememberScroll } from "./act/reach";
import type { Calls } from "./calls";
import type { Page } from "./page";
import { maskSecrets } from "./paint";
import { Panning } from "./panning";
import { Veil } from "./veil";

/** Prepares the page for pictures, and puts it back afterwards. */
export class Masking {
  readonly #page: Page;
  readonly #holds: Holds;
  readonly #veil: Veil;
  readonly #panning = new Panning();
  /** The undoing of each capture's masks. */
  readonly #masks = new Map<string, () => boolean>();
  #scroll: ReturnType<typeof rememberScroll> | undefined;

  constructor(page: Page, holds: Holds, closed: AbortSignal) {
    this.#page = page;
    this.#holds = holds;
    this.#veil = new Veil(page.secrets, closed);
    closed.addEventListener("abort", () => {
      for (const unmask of this.#masks.values()) unmask();
    });
  }

  /** Scrolls to the element of a picture. `unmask` leaves the page where the user had it. */
  scrollTo(element: Element | null): void {
    this.#scroll = undefined;
    if (!element) return;
    this.#holds.refuseWhileInFlight();
    this.#scroll = rememberScroll(element);
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    this.#scroll.settle();
  }

  get calls(): Pick<Calls, keyof MaskingCalls> {
    const { secrets } = this.#page;
    return {
      mask: ({ capture, printing }) => void this.#masks.set(capture, maskSecrets(secrets, printing)),
      pan: (to) => {
        if (to.x !== undefined || to.y !== undefined) this.#holds.refuseWhileInFlight();
        return this.#panning.to(to);
      },
      unmask: ({ capture }) => {
        const covered = this.#masks.get(capture)?.() ?? false;
        this.#masks.delete(capture);
        this.#panning.back();
        if (covered) this.#scroll?.restore();
        return { covered };
      },
      veil: ({ on }) => this.#veil.set(on),
      recognise({ values }) {
        secrets.scan();
        return { secret: values.flatMap((value, index) => (secrets.holds(value) ? index : [])) };
      },
    };
  }
}
