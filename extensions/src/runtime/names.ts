// Accessible names, by the W3C's rules with two departures: a secret field adds nothing to a name, and text that no
// person can be known to see, that of ::before and ::after included, is used only when nothing else names the element.
import { isTextControl, Labels } from "./dom/fields";
import { isControl, namedByContent, roleOf } from "./dom/roles";
import { is, isFrame, type Scope } from "./dom/tree";
import { Visibility } from "./dom/visibility";
import { walk } from "./dom/walk";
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
  #inLabel = false;

  constructor(secrets: Secrets, visibility = new Visibility()) {
    this.#secrets = secrets;
    this.visibility = visibility;
  }

  of(element: Element, role = roleOf(element), fromContent = namedByContent.has(role) || role === "generic"): string {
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
    const { visibility } = this;
    const wholeIsAbsent = visibility.look(root).absent;
    const isTreeItem = root.role === "treeitem";
    let seen = "";
    let unseen = "";
    let nodes = 0;
    const add = (text: string, visible: boolean): void => {
      if (visible) seen += text;
      unseen += text;
    };
    const spacing = (element: Element): string =>
      /^(inline|contents)$/.test(visibility.look(element).display) ? "" : " ";
    walk(root, {
      done: () => ++nodes > mostNodes || seen.length > 4 * longestName,
      enter: (element, parent) => {
        const look = visibility.look(element, parent);
        if (element === root) return true;
        if (element === labelled || isFrame(element) || element.ariaHidden === "true") return false;
        if (look.absent && !wholeIsAbsent) return false;
        if (isTreeItem && element.role === "group") return false;
        const standIn = is(element, "br") ? " " : this.#standIn(element);
        if (standIn === undefined) add(spacing(element), true);
        else add(` ${this.#secrets.scrubber.text(standIn)} `, is(element, "br") || visibility.seesBox(look));
        return standIn === undefined;
      },
      leave: (element) => add(spacing(element), true),
      text: (node, parent) => {
        const text = this.#secrets.text.of(node).replace(/\s+/g, " ");
        add(text, text === " " || visibility.seesText(node, visibility.look(parent)));
      },
    });
    const name =
      collapse(seen) ||
      shorten(collapse(unseen) || this.#secrets.scrubber.text(generatedText(root)), longestUnseenName);
    return nodes > mostNodes ? `${name}…` : name;
  }

  /** What labels an element is not labelled in its turn, which also ends any cycle. */
  #labelledBy(element: Element): string {
    const ids = !this.#inLabel && element.getAttribute("aria-labelledby");
    if (!ids) return "";
    const labellers = ids
      .split(/\s+/, mostLabellers)
      .flatMap((id) => (element.getRootNode() as Scope).getElementById(id) ?? []);
    this.#inLabel = true;
    const texts = labellers.map(
      (labeller) => this.#standIn(labeller) ?? (this.content(labeller, element) || this.attribute(labeller, "title")),
    );
    this.#inLabel = false;
    return texts.join(" ").trim();
  }

  /** What stands for an element inside another's name, if not its content. */
  #standIn(element: Element): string | undefined {
    if (this.#secrets.kindOf(element)) return "";
    if (isTextControl(element)) return this.#secrets.valueInPassing(element);
    if (is(element, "select")) return element.selectedOptions[0]?.label ?? "";
    const value = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
    const label = value ?? (this.#labelledBy(element) || element.getAttribute("aria-label")?.trim());
    if (label) return label;
    if (is(element, "input")) return isControl(element) ? buttonLabel(element) : "";
    if (is(element, "img")) return element.alt || element.title;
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

export function buttonLabel({ type, value, alt }: HTMLInputElement): string {
  const own = type === "image" ? alt : /^(submit|reset|button)$/.test(type) ? value : "";
  return own || (defaultLabels[type] ?? "");
}

/** The text of ::before and ::after, which is all that some buttons have. Icon fonts' private glyphs say nothing. */
function generatedText(element: Element): string {
  const contents = [element, element.firstElementChild ?? []]
    .flat()
    .flatMap((owner) => ["::before", "::after"].map((pseudo) => getComputedStyle(owner, pseudo).content));
  return collapse(
    contents
      .map((content) => /"([^"]*)"$/.exec(content)?.[1] ?? "")
      .join(" ")
      .replace(/\p{Co}/gu, ""),
  );
}
