import type { ElementRef, Target } from "../generated/protocol";
import { Refusal } from "../shared/refusal";
import { isVisible } from "./dom/geometry";
import { roleOf } from "./dom/roles";
import { Names, shorten } from "./names";
import type { Refs } from "./refs";
import type { Secrets } from "./secrets";
import { select } from "./selector";

const mostCandidates = 10;

/** The shared document, and how targets are found in it. */
export class Page {
  readonly refs: Refs;
  readonly secrets: Secrets;

  constructor(refs: Refs, secrets: Secrets) {
    this.refs = refs;
    this.secrets = secrets;
  }

  /** The document that a target is looked for in. */
  documentOf(_target: Target): Document {
    return document;
  }

  /** Every match. It also brings the secrets up to date, so whatever is read afterwards is safe. */
  all(target: Target): Element[] {
    const { selector, ref } = target;
    const root = this.documentOf(target);
    if (selector !== undefined) return select(selector, root, this.secrets);
    this.secrets.scan();
    return [ref === undefined ? root.documentElement : this.refs.element(ref)];
  }

  /** The only match, or the only visible one. It never guesses. */
  one(target: Target): Element {
    const matches = this.all(target);
    const visible = matches.length > 1 ? matches.filter(isVisible) : matches;
    const [first] = visible;
    if (first && visible.length === 1) return first;
    if (!first) {
      const what = matches.length > 0 ? `None of the ${matches.length} matches is visible for` : "Nothing matches";
      throw new Refusal("element_not_found", `${what} ${locatorOf(target)}.`);
    }
    const names = new Names(this.secrets);
    throw new Refusal("ambiguous_selector", `${visible.length} visible elements match ${locatorOf(target)}.`, {
      candidates: visible.slice(0, mostCandidates).map((element) => this.identify(element, names)),
    });
  }

  identify(element: Element, names = new Names(this.secrets)): ElementRef {
    const role = roleOf(element);
    return { ref: this.refs.of(element), role, name: names.of(element, role) };
  }

  /** The element in a few words, for a message. */
  mention(element: Element): string {
    const { ref, role, name } = this.identify(element);
    const kind = role === "generic" ? element.localName + (element.id && `#${element.id}`) : role;
    return [kind, name && JSON.stringify(shorten(name, 80)), ref].filter(Boolean).join(" ");
  }
}

export function locatorOf({ selector, ref }: Target): string {
  return selector ?? ref ?? "the page";
}
