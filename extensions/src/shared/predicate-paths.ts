// What a predicate's paths may reach. The DOM is read by the runtime, and only by the properties listed here.
import type { PathStep, Predicate, WaitArgs } from "../generated/protocol";

/** How far the probe got along the path to one of the page's variables, and what it found there. */
export interface Probed {
  followed: number;
  /** As `typeof` says, or "null", or "closed" for what a predicate may not go through. */
  type: string;
  text?: string;
}

export interface Conditions extends WaitArgs {
  /** In the order of `variablesOf`. */
  probed?: Probed[];
}

const set = (words: string): ReadonlySet<string> => new Set(words.split(" "));

/** These say nothing of a field's content. */
const ofAnyElement = "id tagName localName disabled hidden readOnly required isConnected parentElement";

export const readable = {
  window: set("document location navigator history innerWidth innerHeight scrollX scrollY devicePixelRatio"),
  document: set(
    "readyState title URL hidden visibilityState location fonts documentElement body activeElement forms images links",
  ),
  location: set("href origin protocol host hostname port pathname search hash"),
  navigator: set("onLine language"),
  history: set("length"),
  fonts: set("status"),
  classList: set("length"),
  secretField: set(ofAnyElement),
  element: set(
    `${ofAnyElement} textContent innerText value checked indeterminate selected selectedIndex open className classList ` +
      "dataset style title href src type name placeholder children childElementCount firstElementChild lastElementChild " +
      "nextElementSibling previousElementSibling options rows cells offsetParent offsetWidth offsetHeight clientWidth " +
      "clientHeight scrollTop scrollLeft scrollWidth scrollHeight width height complete naturalWidth naturalHeight " +
      "readyState paused ended currentTime duration ariaBusy ariaChecked ariaDisabled ariaExpanded ariaHidden " +
      "ariaInvalid ariaPressed ariaSelected ariaValueNow",
  ),
};

export function isVariable([root]: PathStep[]): boolean {
  return !readable.window.has(root?.key ?? "");
}

export function pathsOf({ path, operands = [] }: Predicate): PathStep[][] {
  return path ? [path] : operands.flatMap(pathsOf);
}

export function variablesOf(predicate: Predicate): PathStep[][] {
  return pathsOf(predicate).filter(isVariable);
}
