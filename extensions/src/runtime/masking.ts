import type { MaskingCalls } from "../shared/masking-protocol";
import { countMarks } from "../shared/redaction/marks";
import type { Holds } from "./act/holds";
import { rememberScroll } from "./act/reach";
import type { Calls } from "./calls";
import { cover } from "./covers/cover";
import { Veil } from "./covers/veil";
import { Page } from "./page";
import { Panning } from "./panning";
import { readingCalls } from "./read/calls";

/** Prepares the page for pictures and puts it back afterwards, and answers the worker's questions about what is masked. */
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
    this.#veil = new Veil(page, closed);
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
    const mayDisturb = (): void => this.#holds.refuseWhileInFlight();
    return {
      mask: ({ capture, printing, frames }) => void this.#masks.set(capture, cover(this.#page, frames, printing)),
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
      veil: ({ on, frames }) => this.#veil.set(on, frames),
      getRevealed: (args, patience) =>
        readingCalls(new Page(this.#page.refs, secrets.revealing()), () => {}, mayDisturb).get(args, patience),
      marksIn: async (target, patience) => {
        // With a tally of its own, since none of the text leaves.
        const page = new Page(this.#page.refs, secrets.apart());
        const masked = page.secrets.tally.fromNow();
        const { value } = await readingCalls(page, () => {}, mayDisturb).get(
          { ...target, property: "editable-value" },
          patience,
        );
        const kinds = masked();
        return {
          ownMarks: kinds || page.secrets.scrubber.masks(String(value)) ? 0 : countMarks(String(value)),
          holdsCard: kinds?.includes("card") ?? false,
        };
      },
      recognise({ values }) {
        secrets.scan();
        return { secret: secrets.recognise(values) };
      },
    };
  }
}
