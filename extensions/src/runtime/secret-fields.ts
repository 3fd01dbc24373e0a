import { digitsOf } from "../shared/redaction/cards";
import { KnownSecrets, shortestSecret } from "../shared/redaction/known-secrets";
import type { FromRuntime } from "../shared/runtime-messages";
import { Labels, type TextControl } from "./dom/fields";
import { allScopes, focusedIn, is, isElement, isFrame, isLive, type Scope, scopesBelow } from "./dom/tree";
import { declaredKind, inferredKinds, type SecretKind, secretAutocomplete } from "./secret-kinds";

/** A shorter value in another field is more likely chance than a copy. */
const shortestCopy = 3;
/** How many names and values of fields are kept to recognise a replacement, and how long a value may be. */
const mostRemembered = 256;
const longestRemembered = 8192;

interface Entry {
  kind: SecretKind;
  /** The last that was not empty. */
  value: string;
  /** Only its value made it secret, so it is ordinary again with another. */
  inferred: boolean;
}

/**
 * Follows the page's secret fields for as long as it is shared, so that "show password" reveals nothing: neither by
 * changing the field's type, nor by putting another field in its place.
 */
export class SecretFields {
  readonly known = new KnownSecrets();
  readonly #entries = new WeakMap<Element, Entry>();
  /** A field is let go when it leaves the page, so that it can be collected. */
  readonly #present = new Map<TextControl, Entry>();
  readonly #departedValues = new Map<string, SecretKind>();
  readonly #names = new Set<string>();
  readonly #watched = new WeakSet<Scope>();
  readonly #observer = new MutationObserver((records) => this.#changed(records));
  readonly #stopped = new AbortController();
  readonly #report: (news: FromRuntime) => void;
  /** A secret that is still being typed: nothing but keys has happened since it was new. */
  #unfinished: string | undefined;

  constructor(report: (news: FromRuntime) => void) {
    this.#report = report;
    this.scan();
  }

  stop(): void {
    this.#observer.disconnect();
    this.#stopped.abort();
  }

  /** Looks at every field, and returns every scope. */
  scan(): Scope[] {
    this.#changed(this.#observer.takeRecords());
    const scopes = allScopes();
    const fields = scopes.flatMap((scope) => this.#watch(scope));
    this.#inspect(fields);
    for (const field of fields) {
      const dotted = getComputedStyle(field).getPropertyValue("-webkit-text-security");
      if (dotted !== "" && dotted !== "none") this.#mark(field, "secret");
    }
    this.#unfinished = undefined;
    return scopes;
  }

  refresh(): void {
    for (const [field, entry] of this.#present) {
      if (entry.inferred && !isEditOf(entry, field.value)) {
        this.#entries.delete(field);
        this.#present.delete(field);
        continue;
      }
      this.#remember(field, entry);
      if (isLive(field)) continue;
      this.#present.delete(field);
      if (entry.value.length <= longestRemembered) this.#departedValues.set(entry.value, entry.kind);
      keepNewest(this.#departedValues);
    }
  }

  kindOf(element: Element): SecretKind | undefined {
    return this.#entries.get(element)?.kind;
  }

  /** The kind of each value that a secret field has, or had when it left the page. */
  get values(): Map<string, SecretKind> {
    const values = new Map(this.#departedValues);
    for (const { value, kind } of this.#present.values()) values.set(value, kind);
    values.delete("");
    return values;
  }

  get all(): TextControl[] {
    return [...this.#present.keys()].filter(isLive);
  }

  #watch(scope: Scope): TextControl[] {
    if (!this.#watched.has(scope)) {
      this.#watched.add(scope);
      const attributeFilter = ["type", "autocomplete"];
      this.#observer.observe(scope, { subtree: true, childList: true, attributeFilter, attributeOldValue: true });
      const options = { capture: true, signal: this.#stopped.signal };
      scope.addEventListener(
        "load",
        ({ target }) => isFrame(target as Element) && this.#added([target as Element]),
        options,
      );
      // On the window, to run before the page's handlers can put the value anywhere else.
      const view = "defaultView" in scope ? scope.defaultView : null;
      for (const type of ["focusin", "input", "change"]) {
        view?.addEventListener(type, (event) => this.#used(scope, event), options);
      }
    }
    return fieldsIn(scope);
  }

  #used(scope: Scope, event: Event): void {
    const fields = [event.target as Element, focusedIn(scope)].filter((element) => element !== null).filter(isField);
    for (const field of fields)
      if (!this.#watched.has(field.getRootNode() as Scope)) this.#watch(field.getRootNode() as Scope);
    // A card's number and its code are told by the fields around them.
    const hasDigits = fields.some(({ value }) => digitsOf(value).length >= shortestCopy);
    this.#inspect(fields, hasDigits ? fieldsIn(fields[0]?.getRootNode() as Scope) : fields);
    if (event.type !== "input") this.#unfinished = undefined;
  }

  #changed(records: MutationRecord[]): void {
    const added = new Set<Element>();
    for (const { target, oldValue, addedNodes } of records) {
      const wasSecret = oldValue !== null && (/^password$/i.test(oldValue) || secretAutocomplete.test(oldValue));
      if (wasSecret && isField(target as Element)) this.#mark(target as TextControl, "secret");
      for (const node of addedNodes) if (isElement(node)) added.add(node);
    }
    // While a page is parsed, every element is reported as well as its parent.
    this.#added([...added].filter((element) => !element.parentElement || !added.has(element.parentElement)));
  }

  #added(elements: Element[]): void {
    const fieldsOf = (element: Element): TextControl[] => [
      ...(isField(element) ? [element] : fieldsIn(element)),
      ...scopesBelow(element, true).flatMap((scope) => this.#watch(scope)),
    ];
    this.#inspect(elements.flatMap(fieldsOf));
    // A field may have come and gone in one task.
    this.refresh();
  }

  #inspect(fields: TextControl[], neighbours = fields): void {
    this.refresh();
    const labels = new Labels();
    for (const field of fields) {
      const entry = this.#entries.get(field);
      const kind = declaredKind(field, labels);
      if (kind) this.#mark(field, kind);
      else if (entry) this.#mark(field, entry.kind, entry.inferred);
    }
    for (const [field, kind] of inferredKinds(neighbours, (each) => this.kindOf(each) === "card"))
      if (!this.#entries.has(field)) this.#mark(field, kind, true);
    if (fields.length === 0) return;
    const copies = this.values;
    for (const field of fields) {
      const replaces = field.type !== "hidden" && (this.#names.has(field.name) || this.#names.has(field.id));
      const kind = replaces ? "secret" : field.value.length >= shortestCopy ? copies.get(field.value) : undefined;
      if (kind && !this.#entries.has(field)) this.#mark(field, kind);
    }
  }

  #mark(field: TextControl, kind: SecretKind, inferred = false): void {
    const entry = this.#entries.get(field) ?? { kind, value: "", inferred };
    if (kind === "secret") entry.kind = kind;
    entry.inferred &&= inferred;
    this.#entries.set(field, entry);
    this.#present.set(field, entry);
    if (field.type === "password") for (const name of [field.name, field.id]) if (name) this.#names.add(name);
    keepNewest(this.#names);
    this.#remember(field, entry);
  }

  #remember(field: TextControl, entry: Entry): void {
    const { value } = field;
    const before = entry.value;
    const forms = entry.inferred ? [value] : [value, field.defaultValue];
    if (entry.kind === "card") forms.push(value.replace(/\D/g, ""));
    if (value !== "" && value !== before) {
      entry.value = value;
      if (value.length < shortestSecret) this.#report({ type: "typed", value });
      // What was there a key ago is only the start of the secret.
      if (before === this.#unfinished && value.length === before.length + 1 && value.startsWith(before))
        this.known.forget(before);
      this.#unfinished = this.known.all.includes(value) ? undefined : value;
    }
    if (forms.filter((form) => this.known.add(form)).length > 0)
      this.#report({ type: "secrets", secrets: this.known.all });
  }
}

/** Whether the value is still that card's number or code, with a digit or two changed. */
function isEditOf({ kind, value: before }: Entry, value: string): boolean {
  const [was, now] = [digitsOf(before), digitsOf(value)];
  if (kind === "secret") return now !== "" && was.startsWith(now);
  return now !== "" && (now.startsWith(was.slice(0, 4)) || now.endsWith(was.slice(-4)));
}

function keepNewest(items: Set<string> | Map<string, unknown>): void {
  for (const key of items.keys()) {
    if (items.size <= mostRemembered) return;
    items.delete(key);
  }
}

function isField(element: Element): element is TextControl {
  return (
    is(element, "textarea") ||
    (is(element, "input") && !/^(checkbox|radio|submit|button|reset|file)$/.test(element.type))
  );
}

function fieldsIn(parent: ParentNode): TextControl[] {
  return [...parent.querySelectorAll("input, textarea")].filter(isField);
}
