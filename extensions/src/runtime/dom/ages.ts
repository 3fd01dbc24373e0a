// Text such as "5 minutes ago", which changes while its row stays the same.
import { escaped } from "../../shared/escaped";

const units = { second: 1, minute: 60, hour: 3600, day: 86_400, week: 604_800, month: 2_630_000, year: 31_560_000 };

/** The source of a pattern, and the seconds that its number counts. */
type Phrase = [source: string, unit: number];

const about = "\\b(?:(?:about|over|almost|less than) )?(?:an?|a few|\\d+) ?";
const english: Phrase[] = [
  ["\\b(?:just )?now\\b", 0],
  ["\\byesterday\\b", units.day],
  [`${about}(?:s|secs?|moments?) ago\\b`, units.second],
  [`${about}(?:m|mins?) ago\\b`, units.minute],
  [`${about}(?:h|hrs?) ago\\b`, units.hour],
  [`${about}d ago\\b`, units.day],
  ...Object.entries(units).map(([name, unit]): Phrase => [`${about}${name}s? ago\\b`, unit]),
];

/** Knows the ages of English, and of one other language. */
export class Ages {
  static readonly #known = new Map<string, Ages>();
  /** It captures nothing. */
  readonly source: string;
  readonly #phrases: Phrase[];

  static of(root: Document): Ages {
    const language = /^[a-z]{2,3}\b/i.exec(root.documentElement.lang)?.[0] ?? "en";
    const ages = Ages.#known.get(language) ?? new Ages(language);
    Ages.#known.set(language, ages);
    return ages;
  }

  private constructor(language: string) {
    const format = new Intl.RelativeTimeFormat(language, { numeric: "always" });
    const sourceOf = (phrase: string): string =>
      escaped(phrase)
        .replace(/ ?\d+ ?/, " ?\\d+ ?")
        .replace(/^ \?/, "");
    // These numbers meet every plural form.
    const own = Object.entries(units).flatMap(([name, unit]) =>
      [-1, -2, -5, -21].map((count): Phrase => [sourceOf(format.format(count, name as keyof typeof units)), unit]),
    );
    own.push([
      `(?<!\\w)${escaped(new Intl.RelativeTimeFormat(language, { numeric: "auto" }).format(0, "second"))}(?!\\w)`,
      0,
    ]);
    this.#phrases = [...new Map([...english, ...own.sort(([a], [b]) => b.length - a.length)])];
    this.source = `(?:${this.#phrases.map(([source]) => source).join("|")})`;
  }

  /** Whether the time that the page has been open can have made one text's ages into the other's. */
  haveGrown(before: string, now: string): boolean {
    const earlier = this.#agesIn(before);
    return this.#agesIn(now).every(({ seconds, unit }, i) => {
      const growth = seconds - (earlier[i]?.seconds ?? Number.POSITIVE_INFINITY);
      return growth >= 0 && growth <= Math.max(unit, units.minute) + performance.now() / 1000;
    });
  }

  #agesIn(text: string): { seconds: number; unit: number }[] {
    return (text.match(new RegExp(this.source, "gi")) ?? []).map((age) => {
      const unit = this.#phrases.find(([source]) => new RegExp(`^${source}$`, "i").test(age))?.[1] ?? 0;
      return { seconds: unit * Number(/\d+/.exec(age)?.[0] ?? 1), unit };
    });
  }
}
