// A rule is a host, "*." and a domain, or a /regular expression/, with an optional scheme before and port after.

export type RuleFault = "ruleInvalid" | "ruleBadExpression" | "ruleTooWide" | "ruleScheme" | "rulePath";

interface Rule {
  protocol: string;
  port: string;
  matches(host: string): boolean;
}

const form = /^(?:([a-z][a-z0-9+.-]*):\/\/)?(\/.+\/|\[[0-9a-f:]+\]|[^/:\s]+)(?::(\d{1,5}))?(\/.*)?$/i;
/** Hosts that no one means. A rule that takes in one of them takes in strangers. */
const strangers = ["qzxv", "k7-wj3.qzxv9", "www.qzxvk"].flatMap((name) =>
  ["com", "net", "org", "io", "dev", "app", "de", "jp", "co.uk", "co.jp", "com.au", "com.br"].map(
    (suffix) => `${name}.${suffix}`,
  ),
);

/** The lines of a text as it was typed or pasted. */
export function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

export function faultOf(line: string): RuleFault | undefined {
  const rule = parse(line);
  return typeof rule === "string" ? rule : undefined;
}

export function matchesRules(lines: string[], origin: string): boolean {
  const { protocol, hostname, port } = new URL(origin);
  return lines
    .map(parse)
    .some(
      (rule) => typeof rule === "object" && rule.protocol === protocol && rule.port === port && rule.matches(hostname),
    );
}

function parse(line: string): Rule | RuleFault {
  const [, scheme = "https", host = "", port, path = "/"] = form.exec(line) ?? [];
  if (!/^https?$/i.test(scheme)) return "ruleScheme";
  if (path !== "/") return "rulePath";
  // The browser's own parser leaves out a default port.
  const base = URL.parse(`${scheme}://host${port ? `:${port}` : ""}`);
  const matches = hostMatcher(host);
  if (typeof matches === "string") return matches;
  if (!base) return "ruleInvalid";
  return strangers.some(matches) ? "ruleTooWide" : { protocol: base.protocol, port: base.port, matches };
}

function hostMatcher(given: string): Rule["matches"] | RuleFault {
  if (given.startsWith("/")) {
    try {
      // Compiled by itself first, or "a)|(b" would slip out of the anchors.
      const whole = new RegExp(`^(?:${new RegExp(given.slice(1, -1)).source})$`, "i");
      return (host) => whole.test(host);
    } catch {
      return "ruleBadExpression";
    }
  }
  if (/^[*.]+$/.test(given) && given.includes("*")) return "ruleTooWide";
  const below = given.startsWith("*.");
  const name = below ? given.slice(2) : given;
  const domain = /[*@?#\\]/.test(name) ? undefined : URL.parse(`https://${name}`)?.hostname;
  if (!domain || !/^([\w-]+(\.[\w-]+)*|\[.+\])$/.test(domain)) return "ruleInvalid";
  if (below && !domain.includes(".") && domain !== "localhost") return "ruleTooWide";
  return (host) => (below ? host.endsWith(`.${domain}`) : host === domain);
}
