// What a page's style sheets say. That spares asking every element for a style that few have, and tells what hovering does.
import { allScopes, closest, hostOf, type Scope } from "./tree";

/** Declarations, with the whole selector that they apply to. */
interface Rule {
  selector: string;
  style: CSSStyleDeclaration;
  media: MediaList[];
}

interface Digest {
  /** Tells when the sheet has changed. */
  stamp: unknown[];
  generating: string[];
  striking: string[];
  hovering: Rule[];
  /** The rules whose own selector has :hover. */
  hoverRules: { rule: CSSStyleRule; selector: string }[];
  imported: CSSStyleSheet[];
}

/** What a rule changes on an element while something is hovered. */
export interface HoverEffect {
  display?: string;
  visibility?: boolean;
  opacity?: boolean;
  /** It is moved or resized, as from far off the screen. */
  place?: boolean;
}

export const hoverClass = /(?<!\\):hover(?![\w-])/g;
const pseudoElement = /(?<![\\:])::?(marker|before|after)\b/g;
const placing = "position left top transform scale width height max-width max-height clip clip-path".split(" ");
const digests = new WeakMap<CSSStyleSheet, Digest>();

/** Like Visibility, it is good for one pass over a page that stands still. */
export class StyleRules {
  /** Each is undefined if any element may be among them, as when a sheet is of another origin. */
  readonly #generating: Set<Element> | undefined;
  readonly #striking: Set<Element> | undefined;
  readonly onHover = new Map<Element, HoverEffect>();

  constructor() {
    const scopes = allScopes().map((scope) => ({ scope, ...digestsOf(scope) }));
    const matching = (always: string[], selectorsOf: (digest: Digest) => string[]): Set<Element> | undefined => {
      const found = new Set<Element>();
      for (const { scope, sheets, complete } of scopes) {
        const selectors = [...new Set([...always, ...sheets.flatMap(selectorsOf)])];
        if (!complete || selectors.some((selector) => /::(part|slotted)|:scope/.test(selector))) return undefined;
        for (const element of select(scope, selectors)) found.add(element);
        found.add(hostOf(scope) ?? document.documentElement);
      }
      return found;
    };
    this.#generating = matching(["q"], ({ generating }) => generating);
    this.#striking = matching(["s", "del", "strike", '[style*="line-through"]'], ({ striking }) => striking);
    for (const { scope, sheets } of scopes)
      for (const rule of sheets.flatMap(({ hovering }) => hovering)) this.#noteHover(scope, rule);
  }

  mayGenerate(element: Element): boolean {
    return this.#generating?.has(element) ?? true;
  }

  mayStrike(element: Element): boolean {
    return this.#striking?.has(element) ?? true;
  }

  #noteHover(scope: Scope, { selector, style, media }: Rule): void {
    if (!media.every(({ mediaText }) => matchMedia(mediaText).matches)) return;
    // A rule may also hide an element for as long as nothing is hovered.
    const inverse = selector.includes(":not(:hover)");
    const sets = (value: string, hides: boolean): boolean => value !== "" && hides === inverse;
    const opacity = sets(style.opacity, Number.parseFloat(style.opacity) === 0);
    // What has no box, or an invisible one, cannot itself be hovered.
    const ofOther = !/:hover[^\s>+~]*$/.test(selector);
    const visibility = ofOther && sets(style.visibility, style.visibility === "hidden");
    const display = ofOther && sets(style.display, style.display === "none") && (inverse ? "block" : style.display);
    const place = ofOther && placing.some((name) => style.getPropertyValue(name) !== "");
    if (!opacity && !visibility && !display && !place) return;
    const always = (part: string): string => part.replaceAll(":not(:hover)", ":hover").replace(hoverClass, ":is(*)");
    // A hidden ancestor hides the element too, but a hidden sibling would pass for something to hover.
    const [sibling] = /^.*:hover[^\s>+~()]*(?=\s*[+~])/.exec(selector) ?? [];
    const hasBox = (each: Element): boolean =>
      each.checkVisibility({ visibilityProperty: true }) && each.getBoundingClientRect().height > 1;
    const homes =
      sibling &&
      new Set(
        select(scope, [always(sibling)])
          .filter(hasBox)
          .map((each) => each.parentElement),
      );
    for (const element of select(scope, [always(selector)])) {
      if (homes && !closest(element.parentElement, (around) => homes.has(around as HTMLElement))) continue;
      const known = this.onHover.get(element);
      this.onHover.set(element, {
        opacity: opacity || known?.opacity,
        visibility: visibility || known?.visibility,
        display: display || known?.display,
        place: place || known?.place,
      });
    }
  }
}

/** The digests of a scope's sheets, and whether all of them could be read. */
export function digestsOf(scope: Scope): { sheets: Digest[]; complete: boolean } {
  const sheets: Digest[] = [];
  let complete = true;
  const pending = [...scope.styleSheets];
  try {
    for (let i = 0; i < scope.adoptedStyleSheets.length; i++)
      pending.push(scope.adoptedStyleSheets[i] as CSSStyleSheet);
  } catch {
    complete = false;
  }
  for (const sheet of pending) {
    try {
      const digest = digestOf(sheet);
      if (!sheet.disabled) sheets.push(digest);
      pending.push(...digest.imported);
    } catch {
      complete = false; // It is of another origin.
    }
  }
  return { sheets, complete };
}

function digestOf(sheet: CSSStyleSheet): Digest {
  const rules = sheet.cssRules;
  const stamp = [rules.length, rules[0], rules[rules.length - 1]];
  const known = digests.get(sheet);
  if (known?.stamp.every((part, i) => part === stamp[i])) return known;
  const digest: Digest = { stamp, generating: [], striking: [], hovering: [], hoverRules: [], imported: [] };
  addRules(digest, rules, "", sheet.media.length > 0 ? [sheet.media] : []);
  digests.set(sheet, digest);
  return digest;
}

function addRules(digest: Digest, rules: CSSRuleList, outer: string, media: MediaList[]): void {
  for (const each of rules) {
    const rule = each as Partial<CSSStyleRule & CSSMediaRule & CSSImportRule>;
    if (each.type === CSSRule.SUPPORTS_RULE && !CSS.supports(rule.conditionText ?? "")) continue;
    const own = rule.selectorText;
    const selector = own === undefined ? outer : outer ? own.replaceAll("&", `:is(${outer})`) : own;
    if (rule.styleSheet) digest.imported.push(rule.styleSheet);
    if (own?.match(hoverClass)) digest.hoverRules.push({ rule: each as CSSStyleRule, selector });
    if (rule.style && selector) addDeclarations(digest, { selector, style: rule.style, media });
    if (rule.cssRules?.length) addRules(digest, rule.cssRules, selector, rule.media ? [...media, rule.media] : media);
  }
}

function addDeclarations(digest: Digest, rule: Rule): void {
  const { selector, style } = rule;
  // An icon font's glyph says nothing.
  if (!/^(none|normal|"[\s\p{Co}]*"|)$/u.test(style.content))
    digest.generating.push(...partsOf(selector).map((part) => part.replace(pseudoElement, ":is(*)")));
  if (/line-through|var\(/.test(style.textDecorationLine || style.textDecoration))
    digest.striking.push(...partsOf(selector));
  if (selector.includes(":hover"))
    for (const part of partsOf(selector)) if (part.match(hoverClass)) digest.hovering.push({ ...rule, selector: part });
}

/** The selectors of a list. */
export function partsOf(list: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const token of list.match(/\\.|"(?:\\.|[^"])*"|[^\\"(),]+|./gs) ?? []) {
    depth += token === "(" ? 1 : token === ")" ? -1 : 0;
    if (token === "," && depth === 0) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim());
}

/** One by one, as in `allMatching`. */
function select(scope: Scope, selectors: string[]): Element[] {
  return selectors.flatMap((selector) => {
    try {
      return [...scope.querySelectorAll(selector)];
    } catch {
      return []; // It is of another pseudo-element, such as ::placeholder.
    }
  });
}
