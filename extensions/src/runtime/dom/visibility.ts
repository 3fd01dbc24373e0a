import { type Appearance, faintest, isInvisible, smallestTextPx } from "./appearance";
import {
  clippedToNothing,
  clipsToNothing,
  contentArea,
  covers,
  isHiddenByStyle,
  isOffScreen,
  nowhere,
  overlaps,
  placeOf,
  scrollableArea,
  widened,
} from "./clipping";
import { colourOf, indistinct } from "./colour";
import { inkOf } from "./ink";
import type { HoverEffect, StyleRules } from "./style-rules";
import { frameOf, is, lineage, parentOf } from "./tree";

const mostBackdrops = 500;

/** Judges what a person can see. It remembers, so it is good for one pass over a page that stands still. */
export class Visibility {
  readonly #looks = new Map<Element, Appearance>();
  readonly #range = document.createRange();
  readonly #backdrops = new Map<Document, DOMRect[]>();
  readonly #onHover: Map<Element, HoverEffect> | undefined;
  readonly rules: StyleRules | undefined;

  /** Only with `rules` does it notice struck text. `hovering` counts what shows on hover as seen. */
  constructor(rules?: StyleRules, hovering = false) {
    this.rules = rules;
    this.#onHover = hovering && rules?.onHover.size ? rules.onHover : undefined;
  }

  /** `parent` saves the search for it, where the caller knows. */
  look(element: Element, parent?: Element | null): Appearance {
    const known = this.#looks.get(element);
    if (known) return known;
    const above = parent && this.#looks.get(parent);
    if (above) return this.#judge(element, above);
    const unjudged = [element];
    let look: Appearance | undefined;
    for (let next = parentOf(element) ?? frameOf(element); next && !look; next = parentOf(next) ?? frameOf(next)) {
      look = this.#looks.get(next);
      if (!look) unjudged.push(next);
    }
    for (const next of unjudged.reverse()) look = this.#judge(next, look);
    return look as Appearance;
  }

  /** As `look`, for a walk that has the parent's at hand. */
  lookInside(parent: Appearance, element: Element, tag: string): Appearance {
    return this.#looks.get(element) ?? this.#judge(element, parent, tag);
  }

  /** Whether the element's own box shows. With `transparentToo`, being transparent does not count against it. */
  seesBox(look: Appearance, transparentToo = false): boolean {
    if (look.absent || look.concealed || isInvisible(look)) return false;
    if ((transparentToo ? (look.parent?.opacity ?? 1) : look.opacity) < faintest) return false;
    if (look.display === "contents" || look.onHover?.undrawn) return true;
    const box = look.element.getBoundingClientRect();
    return overlaps(look.tag === "path" || look.tag === "line" ? widened(box) : box, placeOf(look));
  }

  /** As the opposite of `seesBox`, but an element may have no size, as a broken picture has none. */
  isHidden(look: Appearance): boolean {
    if (this.seesBox(look)) return false;
    if (look.absent || look.concealed || look.opacity < faintest || isInvisible(look)) return true;
    return !overlaps(widened(look.element.getBoundingClientRect()), placeOf(look), 0);
  }

  /** For ::before or ::after, which has no box to ask for. */
  seesGenerated(owner: Appearance, style: CSSStyleDeclaration): boolean {
    const opacity = owner.opacity * Number(style.opacity);
    const look: Appearance = { ...owner, style, opacity, parent: owner, background: undefined, onPicture: undefined };
    if (owner.absent || owner.concealed || opacity < faintest || isHiddenByStyle(style)) return false;
    if (inkOf(look) !== "legible") return false;
    if (owner.display === "contents" || owner.onHover?.undrawn) return true;
    // What is positioned leaves its owner no size.
    const box = owner.element.getBoundingClientRect();
    return overlaps(style.position === "absolute" ? widened(box) : box, owner.area, 0);
  }

  seesText(node: Text, look: Appearance): boolean {
    // A link's text is asked about twice: for its name, and as text.
    if (look.seenText === node) return true;
    if (!this.#shows(node, look)) return false;
    look.seenText = node;
    return true;
  }

  #shows(node: Text, look: Appearance): boolean {
    if (!mayShow(node, look)) return false;
    look.ink ??= inkOf(look);
    if (look.ink === "none") return false;
    if (look.onHover?.undrawn)
      return look.ink === "legible" && Number.parseFloat(look.style.fontSize) >= smallestTextPx;
    this.#range.selectNodeContents(node);
    // Quicker than their bounding box, since the first line nearly always settles it.
    const lines = this.#range.getClientRects();
    for (let i = 0, line = lines.item(0); line; line = lines.item(++i)) {
      const { left, right, top, bottom } = line;
      const height = bottom - top;
      if (height < smallestTextPx || !overlaps({ left, top, right, bottom }, look.area, 0)) continue;
      // The line says enough of all but the smallest fonts.
      if (height < 2 * smallestTextPx && Number.parseFloat(look.style.fontSize) < smallestTextPx) return false;
      return look.ink === "legible" || this.#hasBackdrop(look, line);
    }
    return false;
  }

  #judge(element: Element, parent: Appearance | undefined, tag = element.localName): Appearance {
    const style = styleOf(element);
    const effect = this.#onHover?.get(element);
    const drawn = style.display;
    const undrawn = drawn === "none" && effect?.display && !element.matches('[hidden], [style*="none"]');
    // The parts of a formula are boxes to the browser, and one line to a reader.
    const display = undrawn ? (effect.display as string) : parent?.inMath && drawn !== "none" ? "inline" : drawn;
    const isRoot = (!parent || parent.framing) && element === element.ownerDocument.documentElement;
    const area = isRoot || !parent ? scrollableArea(element.ownerDocument) : parent.area;
    const look: Appearance = {
      style,
      display,
      element,
      parent,
      area,
      positionedArea: isRoot || !parent ? area : undefined,
      tag,
      absent: display === "none" || (parent !== undefined && (parent.absent || foldedAway(element, parent))),
      concealed: parent !== undefined && (parent.concealed || (isRoot && !this.seesBox(parent))),
      opacity: parent?.opacity ?? 1,
      framing: tag === "iframe" || tag === "frame" || tag === "object" || tag === "embed",
      outOfFlow: false,
      folded: tag === "details" && !(element as HTMLDetailsElement).open,
      onHover: parent?.onHover,
      struck: parent?.struck ?? false,
      inMath: tag === "math" || (parent?.inMath ?? false),
      // Set now, so that all looks have one shape for the engine.
      background: undefined,
      onPicture: undefined,
      ink: undefined,
      seenText: undefined,
      whiteSpace: undefined,
    };
    this.#looks.set(element, look);
    if (look.absent || display === "contents") return look;

    const { opacity } = style;
    const transparent = effect?.opacity && Number(opacity) < faintest;
    const invisible = effect?.visibility && style.visibility !== "visible";
    const away =
      effect?.place && !parent?.onHover?.undrawn && !overlaps(element.getBoundingClientRect(), placeOf(look));
    if (undrawn || away || transparent || invisible) {
      const outer = look.onHover;
      look.onHover = { undrawn: !!(undrawn || away || outer?.undrawn), invisible: !!(invisible || outer?.invisible) };
    }
    look.opacity *= (opacity === "1" || transparent ? 1 : Number(opacity)) * filterOpacity(style.filter);
    if (!away) look.concealed ||= clippedToNothing(style.clipPath);
    if (this.rules?.mayStrike(element)) look.struck ||= style.textDecorationLine.includes("line-through");
    if (look.onHover?.undrawn && !away) look.concealed ||= isHiddenByStyle(style, false);
    // What is positioned absolutely is never inline.
    if (display === "inline" || look.onHover?.undrawn) return look;
    const { position } = style;
    if (position === "absolute" || position === "fixed") {
      look.outOfFlow = true;
      look.area = placeOf(look);
      look.concealed ||= clipsToNothing(style.clip) || isOffScreen(element, parent);
    }
    if (!isRoot) {
      const { contentVisibility } = style;
      look.absent = contentVisibility === "hidden";
      if (contentVisibility === "auto") {
        // Out of view it is laid out only when asked, and may be taller than the room that is kept for it.
        element.firstElementChild?.getBoundingClientRect();
        look.area = { ...look.area, bottom: look.area.bottom + (look.area === nowhere ? 0 : 1e6) };
      }
      // The body's overflow belongs to the viewport, and is often "hidden" only while a dialog is open.
      if (style.overflow !== "visible" && !is(element, "body")) look.area = contentArea(look);
    }
    return look;
  }

  /** Text in the colour of its ancestors' background still shows if something else lies behind it. */
  #hasBackdrop(look: Appearance, box: DOMRect): boolean {
    const root = look.element.ownerDocument;
    let backdrops = this.#backdrops.get(root);
    if (!backdrops) {
      const pictures = [...root.querySelectorAll("img, video, canvas, svg")].slice(0, mostBackdrops);
      backdrops = pictures.map((picture) => picture.getBoundingClientRect());
      this.#backdrops.set(root, backdrops);
    }
    if (backdrops.some((backdrop) => covers(backdrop, box))) return true;
    const ink = colourOf(look.style.webkitTextFillColor);
    const paints = (style: CSSStyleDeclaration): boolean => {
      const colour = colourOf(style.backgroundColor);
      return style.backgroundImage !== "none" || (colour[3] > faintest && !indistinct(colour, ink));
    };
    let levels = 0;
    for (const ancestor of lineage(look.element)) {
      const layers = ["::before", "::after"].map((pseudo) => getComputedStyle(ancestor, pseudo));
      if (layers.some((layer) => layer.content !== "none" && layer.position === "absolute" && paints(layer)))
        return true;
      const siblings = [ancestor.previousElementSibling, ancestor.nextElementSibling].filter((other) => other !== null);
      if (siblings.some((other) => covers(other.getBoundingClientRect(), box) && paints(getComputedStyle(other))))
        return true;
      if (++levels === 6) break;
    }
    return false;
  }
}

const styles = new WeakMap<Element, CSSStyleDeclaration>();

/** A computed style is live, so one serves for good. Making one for each element on each pass is a tenth of its time. */
function styleOf(element: Element): CSSStyleDeclaration {
  let style = styles.get(element);
  if (!style) {
    style = getComputedStyle(element);
    styles.set(element, style);
  }
  return style;
}

/** The outermost element around text that is transparent where it lies out of view, as one that fades in on scrolling is. */
export function awaitingScroll(look: Appearance): Element | undefined {
  const faded = (each: Appearance): boolean => each.opacity < faintest || isInvisible(each);
  if (look.absent || look.concealed || !faded(look)) return undefined;
  let outermost = look;
  while (outermost.parent && faded(outermost.parent)) outermost = outermost.parent;
  if (outermost.outOfFlow || outermost.display.startsWith("inline")) return undefined;
  const { top, bottom, width } = outermost.element.getBoundingClientRect();
  return width > 100 && (top < 0 || bottom > innerHeight) ? outermost.element : undefined;
}

function mayShow(node: Text, look: Appearance): boolean {
  return !look.absent && !look.concealed && look.opacity >= faintest && !foldedAway(node, look);
}

function foldedAway(node: Node, parent: Appearance): boolean {
  return parent.folded && node !== parent.element.querySelector(":scope > summary");
}

function filterOpacity(filter: string): number {
  return filter === "none" ? 1 : Number(/opacity\(([\d.]+)\)/.exec(filter)?.[1] ?? 1);
}
