// A rule is a host, "*." and a domain, or a /regular expression/, with an optional scheme before and port after.
import { parse as parseHost } from "tldts";

export type RuleFault = "ruleInvalid" | "ruleBadExpression" | "ruleTooWide" | "ruleScheme" | "rulePath";

interface Rule {
  protocol: string;
  port: string;
  matches(host: string): boolean;
}

const form = /^(?:([a-z][a-z0-9+.-]*):\/\/)?(\/.+\/|\[[0-9a-f:]+\]|[^/:\s]+)(?::(\d{1,5}))?(\/.*)?$/i;
/** Names that no one means. A rule that takes in one of them under a public suffix takes in strangers. */
const strangers = ["qzxv", "k7-wj3.qzxv9", "www.qzxvk"];
const commonSuffixes = ["com", "net", "org", "io", "dev", "app", "de", "jp", "co.uk", "co.jp", "com.au", "com.br"];
const alphabets = ["abcdefghijklmnopqrstuvwxyz", "0123456789"];
const mostWords = 30;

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
  return { protocol: base.protocol, port: base.port, matches };
}

function hostMatcher(given: string): Rule["matches"] | RuleFault {
  if (given.startsWith("/")) return expressionMatcher(given.slice(1, -1));
  if (/^[*.]+$/.test(given) && given.includes("*")) return "ruleTooWide";
  const below = given.startsWith("*.");
  const name = below ? given.slice(2) : given;
  const domain = /[*@?#\\]/.test(name) ? undefined : URL.parse(`https://${name}`)?.hostname;
  if (!domain || !/^([\w-]+(\.[\w-]+)*|\[.+\])$/.test(domain)) return "ruleInvalid";
  if (!below) return (host) => host === domain;
  // A public suffix can also lie below the domain, as s3.amazonaws.com does.
  const hasOneOwner = (host: string): boolean => (registeredDomain(host) ?? "").length <= domain.length;
  if ((!domain.includes(".") && domain !== "localhost") || !hasOneOwner(`qzxv.${domain}`)) return "ruleTooWide";
  return (host) => host.endsWith(`.${domain}`) && hasOneOwner(host);
}

function expressionMatcher(source: string): Rule["matches"] | RuleFault {
  let whole: RegExp;
  try {
    // Compiled by itself first, or "a)|(b" would slip out of the anchors.
    whole = new RegExp(`^(?:${new RegExp(source).source})$`, "i");
  } catch {
    return "ruleBadExpression";
  }
  const matches = (host: string): boolean => whole.test(host) && !leavesOwnerOpen(whole, host);
  const words =
    source
      .replace(/\\[a-z]|\[[^\]]*\]/gi, " ")
      .toLowerCase()
      .match(/[a-z0-9][a-z0-9-]*/g)
      ?.slice(-mostWords) ?? [];
  const suffixes = words.flatMap((word, i) => [
    words.slice(i).join("."),
    ...words.slice(i + 1).map((later) => `${word}.${later}`),
  ]);
  const samples = [...commonSuffixes, ...suffixes].flatMap((suffix) => strangers.map((name) => `${name}.${suffix}`));
  return samples.some((host) => whole.test(host) && !matches(host)) ? "ruleTooWide" : matches;
}

/**
 * No set of samples finds every expression that is too wide, so each host is judged too. If any letter or any digit
 * would do at some place of its registered domain, a stranger can register a name that matches.
 */
function leavesOwnerOpen(expression: RegExp, host: string): boolean {
  const owner = registeredDomain(host) ?? "";
  for (let at = host.length - owner.length; at < host.length; at++) {
    const fits = (character: string): boolean => expression.test(host.slice(0, at) + character + host.slice(at + 1));
    if (host[at] !== "." && alphabets.some((alphabet) => [...alphabet].every(fits))) return true;
  }
  return false;
}

/** The part of a host that someone has registered under a public suffix. Addresses and private names have none. */
function registeredDomain(host: string): string | undefined {
  const { domain, publicSuffix, isIcann, isPrivate } = parseHost(host, {
    allowPrivateDomains: true,
    extractHostname: false,
  });
  return isIcann || isPrivate ? (domain ?? publicSuffix ?? undefined) : undefined;
}
