import type { PathStep } from "../../generated/protocol";
import { type Probed, readable } from "../../shared/predicate-paths";
import { Refusal } from "../../shared/refusal";
import { is, windowOf, within } from "../dom/tree";
import type { Page } from "../page";
import { attributeOf } from "../read/attributes";

/** The value of a path through something that is not there, where a script would throw. */
export const missing = Symbol("missing");

/** A smaller number is more likely a count that happens to equal a secret. */
const shortestNumber = 3;

/** A value with its kind, which decides what may be read of it. */
interface Place {
  kind: keyof typeof readable | "list" | "dataset" | "style" | "plain";
  value: unknown;
}

const namedPlaces = new Set(["document", "location", "navigator", "history", "fonts", "classList", "style"]);
const lists = new Set(["forms", "images", "links", "children", "options", "rows", "cells"]);

/** Follows paths for one check of a predicate. Text is scrubbed before anything is learnt of it, its length included. */
export class PathReader {
  readonly #page: Page;
  readonly #frame: string | undefined;

  constructor(page: Page, frame: string | undefined) {
    this.#page = page;
    this.#frame = frame;
    page.secrets.scan();
  }

  builtIn(path: PathStep[]): unknown {
    return this.#follow({ kind: "window", value: windowOf(this.#page.documentOf({ frame: this.#frame })) }, path);
  }

  variable(path: PathStep[], probed: Probed | undefined): unknown {
    if (!probed) return missing;
    if (probed.type === "closed") {
      throw refusal("goes through a getter or one of the browser's objects", "Reach elements with querySelector.");
    }
    return this.#follow(this.#plain(this.#revive(probed)), path.slice(probed.followed));
  }

  /** An application keeps copies of what is typed, and those too short for the scrubber are known by their value. */
  #revive({ type, text = "" }: Probed): unknown {
    const { fields, scrubber } = this.#page.secrets;
    const isCopy = text !== "" && fields.some(({ value }) => value === text || value.replace(/\D/g, "") === text);
    if (type === "string") return isCopy ? undefined : String(text);
    if (type === "number" || type === "bigint") {
      return (isCopy && text.length >= shortestNumber) || scrubber.masks(text) ? undefined : Number(text);
    }
    if (type === "boolean") return text === "true";
    if (type === "function") return () => {};
    return type === "null" ? null : type === "undefined" ? undefined : {};
  }

  #follow(start: Place, path: PathStep[]): unknown {
    let place = start;
    for (const step of path) {
      if (place.value === undefined || place.value === null) return step.optional ? undefined : missing;
      place = step.selector ? this.#query(place, step.key, step.selector) : this.#property(place, step.key);
    }
    return place.value;
  }

  #query({ kind, value }: Place, method: string, selector: string): Place {
    if (kind !== "document" && kind !== "element") throw refusal("queries something that is not an element");
    const matches = this.#page
      .all({ selector, frame: this.#frame })
      .filter((match) => kind === "document" || (match !== value && within(value as Element, match)));
    return method === "querySelectorAll" ? { kind: "list", value: matches } : this.#element(matches[0] ?? null);
  }

  #property({ kind, value }: Place, key: string): Place {
    if (key === "length" && (kind === "list" || typeof value === "string")) {
      return this.#plain((value as ArrayLike<unknown>).length);
    }
    if (kind === "list" && /^\d+$/.test(key)) return this.#element((value as Element[])[Number(key)]);
    if (kind === "list" || kind === "plain")
      throw refusal("reads something other than the length of a string or a list");
    const dashed = key.replace(/[A-Z]/g, "-$&").toLowerCase();
    if (kind === "style") return this.#plain((value as CSSStyleDeclaration).getPropertyValue(dashed));
    if (kind === "dataset")
      return this.#plain(attributeOf(this.#page, value as Element, `data-${dashed}`) ?? undefined);
    if (kind === "secretField" && !readable.secretField.has(key)) throw secretRefusal();
    if (!readable[kind].has(key)) {
      throw refusal(
        `reads a property that is closed to it on this ${kind}`,
        `It can read ${[...readable[kind]].join(", ")}.`,
      );
    }
    if (key === "value" && this.#page.secrets.withholdsValues) {
      throw new Refusal("permission_required", "Through Cloud, --fn reads no field's value.", {
        hint: "Use `abg get value`, which asks the user.",
      });
    }
    if (key === "value" && is(value as Element, "input"))
      return this.#plain(this.#page.secrets.valueOf(value as HTMLInputElement));
    if (key === "dataset") return { kind: "dataset", value };
    if (key === "textContent" && this.#holdsSecretText(value as Element)) throw secretRefusal();
    const found = (value as Record<string, unknown>)[key];
    if (Object(found) !== found) return this.#plain(found);
    // A form's fields shadow its properties, so any name can turn out to be an element.
    if ("nodeType" in (found as object) && key !== "document") return this.#element(found as Element);
    if (namedPlaces.has(key)) return { kind: key as Place["kind"], value: found };
    return lists.has(key) ? { kind: "list", value: found } : this.#plain({});
  }

  #holdsSecretText(element: Element): boolean {
    return this.#page.secrets.fields.some((field) => is(field, "textarea") && element.contains(field));
  }

  #element(element: Element | null | undefined): Place {
    const secret = element && this.#page.secrets.kindOf(element);
    return { kind: secret ? "secretField" : "element", value: element };
  }

  #plain(value: unknown): Place {
    return { kind: "plain", value: typeof value === "string" ? this.#page.secrets.scrubber.text(value) : value };
  }
}

function refusal(what: string, hint?: string): Refusal {
  return new Refusal("invalid_argument", `--fn ${what}.`, { hint });
}

function secretRefusal(): Refusal {
  return new Refusal("secret_field", "--fn reads a field that holds a password, a code or a card number.");
}
