// Text such as "5 minutes ago", which changes while its row stays the same.

const english =
  "\\b(?:just now|now|yesterday|(?:(?:about|over|almost|less than) )?(?:an?|a few|\\d+) ?" +
  "(?:s|m|h|d|sec|second|min|minute|hr|hour|day|week|month|year|moment)s? ago)\\b";

export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** The source of a pattern for an age, in English or in the page's language. */
export function agePattern(root: Document): string {
  const language = /^[a-z]{2,3}\b/i.exec(root.documentElement.lang)?.[0] ?? "en";
  const format = new Intl.RelativeTimeFormat(language, { numeric: "always" });
  const units = ["second", "minute", "hour", "day", "week", "month", "year"] as const;
  // These numbers meet every plural form.
  const phrases = units.flatMap((unit) => [-1, -2, -5, -21].map((count) => format.format(count, unit)));
  phrases.push(new Intl.RelativeTimeFormat(language, { numeric: "auto" }).format(0, "second"));
  const own = new Set(
    phrases.map((phrase) =>
      escaped(phrase)
        .replace(/ ?\d+ ?/, " ?\\d+ ?")
        .replace(/^ \?/, ""),
    ),
  );
  return `(?:${[english, ...[...own].sort((a, b) => b.length - a.length)].join("|")})`;
}
