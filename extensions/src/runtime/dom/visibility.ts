import { type Colour, colourOf, indistinct, over } from "./colour";
import { frameOf, is, lineage, parentOf, windowOf } from "./tree";

interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** How an element is drawn, with all that its ancestors do to it. */
export interface Appearance {
  style: CSSStyleDeclaration;
  display: string;
  /** It takes no part in the page, and neither does anything in it. */
  absent: boolean;
  /** It takes part, but nothing of it shows. */
  concealed: boolean;
  opacity: number;
  /** It can hold a document. */
  framing: boolean;
  /** Its place does not follow from its order in the document. */
  outOfFlow: boolean;
  /** It is a closed details element. */
  folded: boolean;
  /** Where its content can be seen or scrolled to. */
  area: Area;
  /** The same, for a descendant that is positioned absolutely. Worked out only if there is one. */
  positionedArea?: Area;
  parent: Appearance | undefined;
  element: Element;
  tag: string;
  /** Worked out only for elements with text. */
  background?: Colour;
  onPicture?: boolean;
  ink?: "legible" | "none" | "camouflaged";
  seenText?: Text;
}

const faintest = 0.1;
const smallestTextPx = 5;
/** An element that is put this far from its parent has been put out of the way. */
const exileDistance = 3000;
const nowhere: Area = { left: 0, top: 0, right: 0, bottom: 0 };
const mostBackdrops = 500;

/** Judges what a person can see. It remembers, so it is good for one pass over a page that stands still. */
export class Visibility {
  readonly #looks = new Map<Element, Appearance>();
  readonly #range = document.createRange();
  readonly #backdrops = new Map<Document, DOMRect[]>();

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
    if (look.absent || look.concealed || look.style.visibility !== "visible") return false;
    if ((transparentToo ? (look.parent?.opacity ?? 1) : look.opacity) < faintest) return false;
    return look.display === "contents" || overlaps(look.element.getBoundingClientRect(), placeOf(look));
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
    const { display } = style;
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
      // Set now, so that all looks have one shape for the engine.
      background: undefined,
      onPicture: undefined,
      ink: undefined,
      seenText: undefined,
    };
    this.#looks.set(element, look);
    if (look.absent || display === "contents") return look;

    const { opacity } = style;
    look.opacity *= (opacity === "1" ? 1 : Number(opacity)) * filterOpacity(style.filter);
    look.concealed ||= clippedToNothing(style.clipPath);
    // What is positioned absolutely is never inline.
    if (display === "inline") return look;
    const { position } = style;
    if (position === "absolute" || position === "fixed") {
      look.outOfFlow = true;
      look.area = placeOf(look);
      look.concealed ||= clipsToNothing(style.clip) || isOffScreen(element, parent);
    }
    if (!isRoot) {
      look.absent = style.contentVisibility === "hidden";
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

function mayShow(node: Text, look: Appearance): boolean {
  return !look.absent && !look.concealed && look.opacity >= faintest && !foldedAway(node, look);
}

function foldedAway(node: Node, parent: Appearance): boolean {
  return parent.folded && node !== parent.element.querySelector(":scope > summary");
}

function inkOf(look: Appearance): Appearance["ink"] {
  const { style } = look;
  if (style.visibility !== "visible") return "none";
  const ink = colourOf(style.webkitTextFillColor);
  const background = backgroundOf(look);
  if (!indistinct(over(ink, background, look.opacity), background)) return "legible";
  if (look.element.namespaceURI === "http://www.w3.org/2000/svg") return "legible"; // It is drawn with `fill`.
  const onPicture = hasPictureBehind(look);
  if (onPicture && ink[3] >= faintest) return "legible";
  if (style.textShadow !== "none" || Number.parseFloat(style.webkitTextStrokeWidth) > 0) return "legible";
  for (let above: Appearance | undefined = look; above && onPicture; above = above.parent) {
    if (above.style.backgroundClip.includes("text")) return "legible";
  }
  return ink[3] < faintest ? "none" : "camouflaged";
}

function backgroundOf(look: Appearance): Colour {
  if (look.parent?.background) look.background ??= over(colourOf(look.style.backgroundColor), look.parent.background);
  if (look.background) return look.background;
  const unknown: Appearance[] = [];
  let known: Appearance | undefined = look;
  for (; known && !known.background; known = known.parent) unknown.push(known);
  let background = known?.background ?? canvasColour(unknown.at(-1));
  for (const next of unknown.reverse()) {
    background = over(colourOf(next.style.backgroundColor), background);
    next.background = background;
  }
  return background;
}

/** Against a picture, any colour may show. */
function hasPictureBehind(look: Appearance): boolean {
  const unknown: Appearance[] = [];
  let known: Appearance | undefined = look;
  for (; known && known.onPicture === undefined; known = known.parent) unknown.push(known);
  let onPicture = known?.onPicture ?? false;
  for (const next of unknown.reverse()) {
    onPicture = next.style.backgroundImage !== "none" || (onPicture && colourOf(next.style.backgroundColor)[3] < 1);
    next.onPicture = onPicture;
  }
  return onPicture;
}

function canvasColour(root: Appearance | undefined): Colour {
  const declared = document.querySelector('meta[name="color-scheme"]')?.getAttribute("content");
  const scheme = root && root.style.colorScheme !== "normal" ? root.style.colorScheme : (declared ?? "");
  const dark =
    scheme.includes("dark") && (!scheme.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches);
  return dark ? [18, 18, 18, 1] : [255, 255, 255, 1];
}

/** Where the element's own box has to be to show. */
function placeOf({ element, style, parent }: Appearance): Area {
  const view = windowOf(element);
  if (!parent || element === element.ownerDocument.documentElement) return scrollableArea(element.ownerDocument);
  if (style.position === "fixed") return { left: 0, top: 0, right: view.innerWidth, bottom: view.innerHeight };
  return style.position === "absolute" ? positionedAreaOf(parent) : parent.area;
}

function positionedAreaOf(look: Appearance): Area {
  let holder = look;
  while (
    !holder.positionedArea &&
    holder.parent &&
    (holder.display === "contents" || holder.style.position === "static")
  )
    holder = holder.parent;
  look.positionedArea = holder.positionedArea ?? holder.area;
  return look.positionedArea;
}

function scrollableArea(root: Document): Area {
  const { scrollX, scrollY, innerWidth, innerHeight } = windowOf(root);
  const scroller = root.scrollingElement ?? root.documentElement;
  const width = Math.max(scroller.scrollWidth, innerWidth);
  const left = getComputedStyle(root.body ?? scroller).direction === "rtl" ? innerWidth - width - scrollX : -scrollX;
  return { left, right: left + width, top: -scrollY, bottom: Math.max(scroller.scrollHeight, innerHeight) - scrollY };
}

function contentArea({ element, style, area }: Appearance): Area {
  const box = element.getBoundingClientRect();
  const along = (
    overflow: string,
    start: "left" | "top",
    end: "right" | "bottom",
    excess: number,
  ): [number, number] => {
    if (overflow === "visible") return [area[start], area[end]];
    const from = Math.max(area[start], box[start]);
    const to = Math.min(area[end], box[end]);
    const scrolls = (overflow === "auto" || overflow === "scroll") && to - from > 1;
    return scrolls ? [box[start] - excess, box[end] + excess] : [from, to];
  };
  const [left, right] = along(style.overflowX, "left", "right", element.scrollWidth - element.clientWidth);
  const [top, bottom] = along(style.overflowY, "top", "bottom", element.scrollHeight - element.clientHeight);
  return right - left > 1 && bottom - top > 1 ? { left, right, top, bottom } : nowhere;
}

function isOffScreen(element: Element, parent: Appearance | undefined): boolean {
  if (!parent || parent.display === "contents" || parent.style.overflow !== "visible") return false;
  const box = element.getBoundingClientRect();
  const home = parent.element.getBoundingClientRect();
  return box.left - home.right > exileDistance || box.top - Math.max(home.bottom, innerHeight) > exileDistance;
}

function filterOpacity(filter: string): number {
  return filter === "none" ? 1 : Number(/opacity\(([\d.]+)\)/.exec(filter)?.[1] ?? 1);
}

function clippedToNothing(clipPath: string): boolean {
  return (
    clipPath !== "none" &&
    /^(inset\(([5-9]\d|100)%|(circle|ellipse)\(0(px|%)|polygon\((0(px|%)[ ,]*)+\))/.test(clipPath)
  );
}

function clipsToNothing(clip: string): boolean {
  const [top = 0, right = 9, bottom = 9, left = 0] = clip.match(/-?[\d.]+|auto/g)?.map(Number) ?? [];
  return right - left <= 1 || bottom - top <= 1;
}

function overlaps(box: Area, area: Area, leastWidth = 1): boolean {
  return (
    Math.min(box.right, area.right) - Math.max(box.left, area.left) > leastWidth &&
    Math.min(box.bottom, area.bottom) - Math.max(box.top, area.top) > 1
  );
}

function covers(outer: Area, inner: Area): boolean {
  const x = (inner.left + inner.right) / 2;
  const y = (inner.top + inner.bottom) / 2;
  return outer.left <= x && x <= outer.right && outer.top <= y && y <= outer.bottom;
}
