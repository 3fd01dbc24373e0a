// Ticking and unticking: a click, if one is needed, whose effect is read back.
import { Refusal } from "../../shared/refusal";
import type { InputOutcome, TargetOrPoint } from "../../shared/runtime-protocol";
import { Labels } from "../dom/fields";
import { isVisible } from "../dom/geometry";
import { roleOf } from "../dom/roles";
import { is, isLive } from "../dom/tree";
import type { Page } from "../page";
import { fieldAt } from "../read/getters";
import { NotYet, type TimeLimit, until } from "../until";
import { type Action, elementOf, inPlace, requireEnabled, requireVisible } from "./action";
import type { Hooks, Ready } from "./guard";
import { ClickGuard } from "./pointing";
import { reach } from "./reach";

/** A page may show the new state only once its server has answered. */
const reactionMs = 1000;

export function stateOf(element: Element): boolean | "mixed" | undefined {
  if (is(element, "input") && /^(checkbox|radio)$/.test(element.type))
    return element.indeterminate ? "mixed" : element.checked;
  const state = element.getAttribute("aria-checked") ?? element.getAttribute("aria-pressed");
  if (state === null) return /checkbox|radio|switch/.test(roleOf(element)) ? false : undefined;
  return state === "mixed" ? state : state === "true";
}

export function checking(page: Page, target: TargetOrPoint, wanted: boolean): Action {
  const surfacesOf = (box: Element): Element[] => [box, ...new Labels().of(box)].filter(isVisible);
  return {
    floats: false,
    find() {
      const element = elementOf(page, target);
      return stateOf(element) === undefined ? fieldAt(element) : element;
    },
    check(box) {
      const state = stateOf(box);
      if (state === undefined)
        throw new Refusal("invalid_argument", `${page.mention(box)} is not a checkbox, a radio button or a switch.`, {
          hint: "Use `abg click`.",
        });
      if (state === wanted) return;
      if (!wanted && roleOf(box).endsWith("radio"))
        throw new Refusal("invalid_argument", "A radio button cannot be unticked.", {
          hint: "Tick another one of its group.",
        });
      requireVisible(surfacesOf(box)[0] ?? box);
      requireEnabled(page, box);
    },
    reach(box) {
      if (stateOf(box) === wanted) return { ...inPlace(box), done: true };
      return { element: box, ...reach(page, box, surfacesOf(box)) };
    },
    arm: (ready, hooks) => new CheckGuard(page, ready, hooks, wanted),
  };
}

class CheckGuard extends ClickGuard {
  readonly #wanted: boolean;

  constructor(page: Page, ready: Ready, hooks: Hooks, wanted: boolean) {
    // A click on a box that has changed meanwhile would do the opposite.
    super(page, ready, { ...hooks, unchanged: () => stateOf(ready.element) !== wanted && hooks.unchanged() }, 1);
    this.#wanted = wanted;
  }

  protected override get isPlain(): boolean {
    return false;
  }

  protected override verify({ deadline, signal }: TimeLimit): Promise<Partial<InputOutcome>> {
    const { element } = this.ready;
    const readBack = (): Partial<InputOutcome> => {
      if (stateOf(element) === this.#wanted) return { field: { checked: this.#wanted } };
      if (!isLive(element)) return { warning: "The page replaced the element, so its state could not be read back." };
      throw new NotYet(
        new Refusal(
          "action_failed",
          `${this.page.mention(element)} was clicked, but is not ${this.#wanted ? "ticked" : "unticked"}.`,
        ),
      );
    };
    return until(readBack, { deadline: Math.min(deadline, performance.now() + reactionMs), signal });
  }
}
