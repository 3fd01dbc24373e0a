import { mask, type Span } from "./spans";

/** Shorter values would match ordinary text all over the page. */
export const shortestSecret = 6;
/** Secrets outlast a document in the browser's storage, whose quota a page must not be able to fill. */
const longestSecret = 8192;
const keptCharacters = 32_768;
/** A regular expression has a size limit, so a longer secret is matched in pieces. */
const pieceLength = 128;
/** What a page puts in a password field to say that one is set. */
const filler = /^([^\p{L}\p{N}])\1*$/u;
const entities: Record<string, string> = { "&": "amp", "<": "lt", ">": "gt", '"': "quot", "'": "apos" };

/** Finds the values of secret fields in text, also in the forms that URLs, JSON and HTML give them. */
export class KnownSecrets {
  readonly #secrets = new Set<string>();
  readonly #beginnings: boolean;
  #pattern: RegExp | undefined;

  /** With `beginnings`, a secret's start is found too: a log has it after each key, and a cut can fall inside it. */
  constructor(secrets: Iterable<string> = [], beginnings = false) {
    this.#beginnings = beginnings;
    for (const secret of secrets) this.add(secret);
  }

  get all(): string[] {
    return [...this.#secrets];
  }

  /** Returns whether the secret is new. */
  add(value: string): boolean {
    const secret = value.slice(0, longestSecret);
    if (secret.length < shortestSecret || this.#secrets.has(secret) || filler.test(secret)) return false;
    this.#secrets.add(secret);
    while (this.all.join("").length > keptCharacters) this.#secrets.delete(this.all[0] ?? "");
    this.#pattern = undefined;
    return true;
  }

  forget(secret: string): void {
    if (this.#secrets.delete(secret)) this.#pattern = undefined;
  }

  spansIn(text: string): Span[] {
    if (this.#secrets.size === 0) return [];
    this.#pattern ??= new RegExp(
      this.all
        .flatMap(piecesOf)
        .sort((a, b) => b.length - a.length)
        .map((piece) => patternOf([...piece].map(spellingsOf), this.#beginnings ? shortestSecret : piece.length))
        .join("|"),
      "g",
    );
    // Matches may overlap. Otherwise one secret that ends as another begins would leave the rest of that one showing.
    const spans: Span[] = [];
    for (let found = this.#pattern.exec(text); found; found = this.#pattern.exec(text)) {
      spans.push({ start: found.index, end: this.#pattern.lastIndex, kind: "secret", mark: mask });
      this.#pattern.lastIndex = found.index + 1;
    }
    return spans;
  }

  /** Whether a file's name was made of a secret. Sites and browsers replace its punctuation, fold its case and cut it. */
  areInName(name: string): boolean {
    const essence = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
    const letters = essence(name);
    const shortestEssence = 3;
    return this.all.map(essence).some((secret) => {
      return secret.length >= shortestEssence && letters.includes(secret.slice(0, shortestSecret));
    });
  }
}

function patternOf(characters: string[], needed: number): string {
  const optional = characters.slice(needed).reduceRight((rest, character) => `(?:${character}${rest})?`, "");
  return characters.slice(0, needed).join("") + optional;
}

function piecesOf(secret: string): string[] {
  const characters = [...secret];
  const count = Math.ceil(characters.length / pieceLength);
  const size = Math.ceil(characters.length / count);
  return Array.from({ length: count }, (_, i) => characters.slice(i * size, (i + 1) * size).join(""));
}

function spellingsOf(character: string): string {
  if (/[a-z0-9]/i.test(character)) return character;
  const hex = (value: number, digits: number): string => value.toString(16).padStart(digits, "0");
  const eitherCase = (digits: string): string => digits.replace(/[a-f]/g, (each) => `[${each}${each.toUpperCase()}]`);
  const units = character.split("").map((unit) => hex(unit.charCodeAt(0), 4));
  const literal = units.map((unit) => `\\u${unit}`).join("");
  const point = character.codePointAt(0) ?? 0;
  return `(?:${[
    [...new TextEncoder().encode(character)].map((byte) => `%(?:25)?${eitherCase(hex(byte, 2))}`).join(""),
    units.map((unit) => `\\\\u${eitherCase(unit)}`).join(""),
    `&(?:#0*${point}|#x0*${eitherCase(hex(point, 1))}${entities[character] ? `|${entities[character]}` : ""});`,
    character === " " ? "[ +]" : character === "\\" ? `${literal}{1,2}` : `\\\\?${literal}`,
  ].join("|")})`;
}
