// Accessible names, by the W3C's rules with two departures: a secret field adds nothing to a name, and text that no
// person can see is used only when nothing else names the element.

import type { Appearance } from "./dom/appearance";
import type { Side } from "./dom/counters";
import { isTextControl, Labels } from "./dom/fields";
import { GeneratedText } from "./dom/generated";
import { marksAround } from "./dom/notation";
import { isControl, namedByContent, roleOf } from "./dom/roles";
import { is, isElement, isFrame, isText, parentOf, type Scope } from "./dom/tree";
import { Visibility } from "./dom/visibility";
import { walk } from "./dom/walk";
import { nearbyWords } from "./nearby-words";
import type { Secrets } from "./secrets";

export const longestName = 200;
const longestUnseenName = 80;
/** Bounds the work for one name, so that controls inside controls cost linear time. */
const mostNodes = 500;
const mostLabellers = 20;

const captions: Record<string, string> = { fieldset: "legend", table: "caption", figure: "figcaption", svg: "title" };
const defaultLabels: Record<string, string> = {
  submit: "Submit",
  image: "Submit",
  reset: "Reset",
  file: "Choose file",
};

export function collapse(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, " ").trim();
}

export function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text;
}

/** Like Visibility, it is good for one pass over a page that stands still. */
export class Names {
  readonly #labels = new Labels();
  readonly #secrets: Secrets;
  readonly visibility: Visibility;
  readonly #generated: GeneratedText;
  #inLabel = false;
  /** What has already labelled a part of the content that is being gathered, and is not said twice. */
  #used: Set<Element> | undefined;

  constructor(secrets: Secrets, visibility = new Visibility()) {
    this.#secrets = secrets;
    this.visibility = visibility;
    this.#generated = new GeneratedText(visibility, secrets.attribute.bind(secrets));
  }

  /** What an element is called in results and approvals. */
  of(element: Element, role = roleOf(element), fromContent = takesContent(role)): string {
    return isControl(element, role)
      ? this.ofControl(element, role, fromContent)
      : this.accessible(element, role, fromContent);
  }

  ofControl(element: Element, role: string, fromContent: boolean): string {
    return (
      this.accessible(element, role, fromContent) ||
      this.#finish(nearbyWords(element, role, (node) => this.#seenText(node)))
    );
  }

  accessible(element: Element, role = roleOf(element), fromContent = takesContent(role)): string {
    const name =
      this.given(element) ||
      (fromContent && this.content(element)) ||
      ["title", "placeholder", "aria-placeholder"].map((key) => this.attribute(element, key)).find(Boolean);
    return this.#finish(name || "");
  }

  /** The name that the markup gives, apart from the element's content. */
  given(element: Element): string {
    return this.#finish(
      this.#labelledBy(element) || this.attribute(element, "aria-label").trim() || this.#native(element),
    );
  }

  /** An attribute's text with no secret in it, or "". */
  attribute(element: Element, name: string): string {
    if (!element.hasAttribute(name)) return "";
    return this.#secrets.attribute(element, element.getAttributeNode(name) as Attr) ?? "";
  }

  /** The text of the element's content, leaving out the control that it labels. */
  content(root: Element, labelled?: Element): string {
    const { seen, unseen, cut } = this.#gather(root, labelled);
    const name = collapse(seen) || shorten(collapse(unseen), longestUnseenName);
    return cut ? `${name}…` : name;
  }

  seenContent(root: Element, without?: Element): string {
    return collapse(this.#gather(root, without).seen);
  }

  #gather(root: Element, labelled?: Element): { seen: string; unseen: string; cut: boolean } {
    const { visibility } = this;
    const { scrubber } = this.#secrets;
    const whole = visibility.look(root);
    const wholeIsHidden = (): boolean =>
      whole.absent || root.ariaHidden === "true" || whole.style.visibility !== "visible";
    const isTreeItem = root.role === "treeitem";
    let [seen, unseen, nodes] = ["", "", 0];
    /** For each open element, how much text there was before it. */
    const starts: number[] = [];
    const add = (text: string, visible: boolean): void => {
      if (visible) seen += text;
      unseen += text;
    };
    const addEdge = (look: Appearance, side: Side): void => {
      const generated = this.#generated.of(look, side);
      const outside =
        (/^(inline|contents)$/.test(look.display) ? "" : " ") +
        (marksAround(look)?.[side === "::before" ? 0 : 1] ?? "");
      if (side === "::before") add(outside, true);
      if (generated) add(scrubber.text(generated.spoken), generated.visible);
      if (side === "::after") add(outside, true);
    };
    const outermost = this.#used === undefined;
    this.#used ??= new Set();
    walk(root, {
      done: () => ++nodes > mostNodes || seen.length > 4 * longestName,
      enter: (element, parent) => {
        const look = visibility.look(element, parent);
        if (element !== root) {
          if (element === labelled || isFrame(element) || this.#used?.has(element)) return false;
          if ((look.absent || element.ariaHidden === "true") && !wholeIsHidden()) return false;
          if (isTreeItem && element.role === "group") return false;
          const standIn = is(element, "br") ? " " : this.#standIn(element);
          if (standIn !== undefined) {
            add(` ${scrubber.text(standIn)} `, is(element, "br") || !visibility.isHidden(look));
            return false;
          }
        }
        starts.push(unseen.length);
        addEdge(look, "::before");
        return true;
      },
      leave: (element) => {
        const look = visibility.look(element);
        addEdge(look, "::after");
        const empty = !/\S/.test(unseen.slice(starts.pop()));
        if (empty && element !== root)
          add(this.attribute(element, "title").replace(/.+/s, " $& "), !visibility.isHidden(look));
      },
      text: (node, parent) => {
        const text = this.#secrets.text.of(node).replace(/\s+/g, " ");
        const look = visibility.look(parent);
        add(text, text === " " || (look.onHover === whole.onHover && visibility.seesText(node, look)));
      },
    });
    if (outermost) this.#used = undefined;
    return { seen, unseen, cut: nodes > mostNodes };
  }

  #seenText(node: Node): string {
    const parent = parentOf(node);
    if (isElement(node)) return this.seenContent(node);
    if (!isText(node)) return this.attribute((node as Attr).ownerElement as Element, node.nodeName).trim();
    return parent && this.visibility.seesText(node, this.visibility.look(parent))
      ? collapse(this.#secrets.text.of(node))
      : "";
  }

  /** What labels an element is not labelled in its turn, which also ends any cycle. */
  #labelledBy(element: Element): string {
    const ids = !this.#inLabel && element.getAttribute("aria-labelledby");
    if (!ids) return "";
    const labellers = ids
      .split(/\s+/, mostLabellers)
      .flatMap((id) => (element.getRootNode() as Scope).getElementById(id) ?? []);
    const textOf = (labeller: Element): string =>
      (labeller === element || labeller.matches("[type=checkbox], [type=radio]")
        ? this.attribute(labeller, "aria-label") || this.#native(labeller) || undefined
        : this.#standIn(labeller)) ??
      (this.content(labeller, element) || this.attribute(labeller, "title"));
    this.#inLabel = true;
    const texts = labellers.map(textOf);
    this.#inLabel = false;
    for (const labeller of labellers) this.#used?.add(labeller);
    return texts.join(" ").trim();
  }

  /** What stands for an element inside another's name, if not its content. */
  #standIn(element: Element): string | undefined {
    if (this.#secrets.kindOf(element)) return "";
    if (is(element, "slot")) return undefined;
    if (element.role === "menu") return this.attribute(element, "aria-label");
    const value = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
    if (value !== null) return value;
    if (isTextControl(element)) return this.#secrets.valueInPassing(element);
    if (is(element, "select")) return [...element.selectedOptions].map(({ label }) => label).join(" ");
    const role = element.getAttribute("role");
    if (role === "listbox" || role === "combobox") {
      const chosen = [...element.querySelectorAll('[role=option][aria-selected="true"]')].slice(0, mostLabellers);
      return chosen.length > 0 || role === "listbox"
        ? chosen.map((option) => this.content(option)).join(" ")
        : undefined;
    }
    if (role === "textbox" || role === "searchbox") return undefined;
    const label = this.#labelledBy(element) || element.getAttribute("aria-label")?.trim();
    if (label) return label;
    if (is(element, "input")) return isControl(element) ? buttonLabel(element) : "";
    if (is(element, "img")) return role === "presentation" || role === "none" ? "" : element.alt || element.title;
    return element.localName === "svg" ? (element.querySelector("title")?.textContent ?? undefined) : undefined;
  }

  #native(element: Element): string {
    if ("labels" in element) {
      const labels = this.#labels.of(element).map((label) => this.content(label, element));
      return labels.join(" ").trim() || (is(element, "input") ? buttonLabel(element) : "");
    }
    if (is(element, "img") || is(element, "area")) return element.alt;
    const tag = captions[element.localName];
    const caption = typeof tag === "string" && element.querySelector(`:scope > ${tag}`);
    return !caption ? "" : tag === "title" ? caption.textContent : this.content(caption);
  }

  /** Scrubbed before it is cut, since the scrubber would not know half a secret. */
  #finish(name: string): string {
    return name && shorten(collapse(this.#secrets.scrubber.text(name)), longestName);
  }
}

export function buttonLabel({ type, value, alt, title }: HTMLInputElement): string {
  const own = type === "image" ? alt : /^(submit|reset|button)$/.test(type) ? value : "";
  return own || (/^(image|file)$/.test(type) && title) || (defaultLabels[type] ?? "");
}

function takesContent(role: string): boolean {
  return namedByContent.has(role) || role === "generic";
}
