import { Refusal } from "../shared/refusal";
import { hostOf, overlayHosts, type Scope } from "./dom/tree";
import type { Secrets } from "./secrets";

/** In a selector as the browser spells it: an escape, a string, or a test of an attribute's value. */
const attributeTest = /\\.|"(?:\\.|[^"\\])*"|\[(?:\*?\|)?(?:\\.|[^\]\\=])+="(?:\\.|[^"\\])*"(?: [is])?\]/gs;

/** The elements of a document that match, those in its shadow roots included. */
export function select(selector: string, root: Document, secrets: Secrets): Element[] {
  const spelled = spell(selector);
  const scopes = secrets.scan().filter((scope) => (scope.ownerDocument ?? scope) === root);
  const safe = blindToSecrets(spelled, scopes, secrets);
  const found = [...root.querySelectorAll(safe)].filter((element) => !overlayHosts.has(element));
  if (scopes.length === 1) return found;
  const paths = split(safe, ",").map((path) => split(path, " "));
  const ends = paths.map((path) => path.at(-1)).join(",");
  for (const scope of scopes.slice(1)) {
    for (const element of scope.querySelectorAll(ends)) {
      if (paths.some((path) => matchesAcross(element, path))) found.push(element);
    }
  }
  return found;
}

/** The browser's own spelling has no comments, odd escapes or unclosed brackets, so it can be taken apart safely. */
function spell(selector: string): string {
  const sheet = new CSSStyleSheet();
  sheet.insertRule("unset-selector {}");
  const rule = sheet.cssRules[0] as CSSStyleRule;
  rule.selectorText = selector;
  const spelled = rule.selectorText;
  // With a "&" in it, the browser keeps an invalid part of :is() as it was written.
  const nests = spelled.replace(/\\.|"(?:\\.|[^"\\])*"/gs, "").includes("&");
  if (spelled === "unset-selector" || nests || !CSS.supports(`selector(:is(${spelled}))`))
    throw new Refusal("invalid_selector", "That is not a CSS selector.");
  return spelled;
}

/**
 * Frameworks copy a password into the value attribute, where [value^="a"] would spell it out letter by letter. So each
 * test of a value is made to see the attribute as an agent would read it: a link is found by its path, never its token.
 */
function blindToSecrets(selector: string, scopes: Scope[], secrets: Secrets): string {
  return selector.replace(attributeTest, (test) => {
    if (!test.startsWith("[")) return test;
    const name = /^\[((?:\*?\|)?(?:\\.|[^~|^$*=\\])+)/s.exec(test)?.[1];
    const [added, removed] = [new Set<string>(), new Set<string>()];
    const inert = document.implementation.createHTMLDocument();
    for (const element of scopes.flatMap((scope) => [...scope.querySelectorAll(`[${name}]`)])) {
      for (const attribute of element.attributes) {
        const shown = secrets.attribute(element, attribute);
        if (shown === attribute.value) continue;
        const exactly = `[${name}="${CSS.escape(attribute.value)}"]`;
        if (!element.matches(exactly)) continue;
        const standIn = inert.createElement("span");
        if (shown !== undefined)
          standIn.setAttributeNodeNS(Object.assign(inert.importNode(attribute), { value: shown }));
        if (standIn.matches(test) !== element.matches(test)) (standIn.matches(test) ? added : removed).add(exactly);
      }
    }
    const widened = added.size > 0 ? `:is(${[test, ...added].join(",")})` : test;
    return widened + [...removed].map((exactly) => `:not(${exactly})`).join("");
  });
}

/** Splits at a character that stands outside brackets, strings and escapes. */
function split(selector: string, separator: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const [token] of selector.matchAll(/\\[0-9a-f]{1,6} ?|\\.|"(?:\\.|[^"\\])*"|./gs)) {
    if (token === "(" || token === "[") depth++;
    if (token === ")" || token === "]") depth--;
    if (token === separator && depth === 0) parts.push("");
    else if (token !== " " || parts.at(-1) !== "") parts[parts.length - 1] += token;
  }
  return parts;
}

/** Matches as if shadow roots had no walls, so that `my-card button` finds the button inside the card. */
function matchesAcross(element: Element, path: string[]): boolean {
  if (element.matches(path.join(" "))) return true;
  const above = (inner: Element): Element | null =>
    inner.parentElement ?? (inner.parentNode && hostOf(inner.parentNode));
  const chain = (start: Element, step: (from: Element) => Element | null, once: boolean): Element[] => {
    const reached: Element[] = [];
    for (let next = step(start); next; next = once ? null : step(next)) reached.push(next);
    return reached;
  };
  const steps = [...path];
  const last = steps.pop() ?? "";
  let candidates = element.matches(last) ? [element] : [];
  while (steps.length > 0 && candidates.length > 0) {
    const combinator = /^[>+~]$/.test(steps.at(-1) ?? "") ? steps.pop() : " ";
    const compound = steps.pop() ?? "";
    const step = combinator === "+" || combinator === "~" ? (from: Element) => from.previousElementSibling : above;
    const reached = new Set(candidates.flatMap((from) => chain(from, step, combinator === ">" || combinator === "+")));
    candidates = [...reached].filter((candidate) => candidate.matches(compound));
  }
  return candidates.length > 0;
}
