import type { ElementRef, Target } from "../generated/protocol";
import { Refusal } from "../shared/refusal";
import { frameMark } from "../shared/runtime-protocol";
import { isVisible } from "./dom/geometry";
import { roleOf } from "./dom/roles";
import { allScopes, frameOf, isWholePage } from "./dom/tree";
import { Names, shorten } from "./names";
import type { Refs } from "./refs";
import { rowOf } from "./rows";
import type { Secrets } from "./secrets";
import { select } from "./selector";

const mostCandidates = 10;
const longestRow = 100;

/** The shared document, and how targets are found in it. */
export class Page {
  readonly refs: Refs;
  readonly secrets: Secrets;

  constructor(refs: Refs, secrets: Secrets) {
    this.refs = refs;
    this.secrets = secrets;
  }

  /** The document that a target is looked for in. */
  documentOf({ frame }: Target): Document {
    if (frame === undefined) return document;
    // In Firefox each frame's script has its own view of a document, and so no other sees its mark.
    const idOf = (root: Document): unknown =>
      Reflect.get(root, Symbol.for(frameMark)) ??
      (root.defaultView && chrome.runtime.getDocumentId?.(root.defaultView));
    const marked = allScopes()
      .slice(1)
      .find((scope): scope is Document => "defaultView" in scope && idOf(scope) === frame);
    if (!marked)
      throw new Refusal("frame_not_accessible", "The frame is no longer part of the page.", {
        hint: "Run `abg frames`.",
      });
    return marked;
  }

  /** Every match. It also brings the secrets up to date, so whatever is read afterwards is safe. */
  all(target: Target): Element[] {
    const { selector, ref } = target;
    const root = this.documentOf(target);
    if (selector !== undefined) return select(selector, root, this.secrets);
    this.secrets.scan();
    const element = ref === undefined ? root.documentElement : this.refs.element(ref);
    let inside: Element | null = element;
    while (inside && inside.ownerDocument !== root) inside = frameOf(inside);
    if (!inside) throw new Refusal("element_not_found", "The ref's element is not in that frame.");
    return [element];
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
      candidates: visible.slice(0, mostCandidates).map((element) => this.candidate(element, names)),
    });
  }

  identify(element: Element, names = new Names(this.secrets)): ElementRef {
    if (isWholePage(element)) return { ref: this.refs.of(element), role: "document", name: "" };
    const role = roleOf(element);
    return { ref: this.refs.of(element), role, name: names.of(element, role) };
  }

  /** With the words of its row, by which it is told from others of its name. */
  candidate(element: Element, names: Names): ElementRef {
    const identified = this.identify(element, names);
    const { row } = rowOf(element);
    const words =
      row && row !== element ? shorten(this.secrets.scrubber.text(names.seenContent(row, element)), longestRow) : "";
    return { ...identified, row: words || undefined };
  }

  /** The element in a few words, for a message. */
  mention(element: Element): string {
    const { ref, role, name } = this.identify(element);
    const kind = role === "generic" ? element.localName + (element.id && `#${element.id}`) : role;
    return [kind, name && JSON.stringify(shorten(name, 80)), ref].filter(Boolean).join(" ");
  }
}

/** A message never repeats the caller's text: whether the scrubber hid it would tell a right guess from a wrong one. */
function locatorOf({ selector, ref }: Target): string {
  return selector !== undefined ? "the selector" : ref !== undefined ? "the ref" : "the page";
}
