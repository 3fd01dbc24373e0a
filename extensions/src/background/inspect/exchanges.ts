// What may be kept and told of a page's requests.
import type { Exchange } from "../../generated/protocol";
import { cut } from "../../shared/cut";

/** As many as the journal keeps. */
export const mostFlights = 1000;
export const longestUrl = 8000;
const harmlessHeader =
  /^(content-(type|length|encoding|language|range)|cache-control|age|expires|last-modified|date|vary|server|retry-after|location|access-control-.*)$/;

export function safeHeaders(headers: [name: string, value: string][]): Record<string, string> {
  const named = headers.map(([name, value]) => [name.toLowerCase(), cut(value, 2000)] as const);
  return Object.fromEntries(named.filter(([name]) => harmlessHeader.test(name)));
}

export function tenths(ms: number): number {
  return Math.round(ms * 10) / 10;
}

/** An extension can read what the page was not allowed to, such as another site's answer to the user's cookies. */
export function pageMayRead({ exchange, asker }: { exchange: Exchange; asker: string }): boolean {
  const allowed = exchange.headers?.["access-control-allow-origin"];
  // The browser lets these through for a request that did not ask for CORS, and so came with cookies.
  const embeddable = /script|css|svg/.test(exchange.mimeType ?? "");
  const asked = /xhr|fetch/.test(exchange.type) && (allowed === asker || allowed === "*") && !embeddable;
  return asked || URL.parse(exchange.url)?.origin === asker;
}

export const closedToPage = { unavailable: "It is another origin's, and closed to the page itself." };
export const notText = { unavailable: "It is not text." };
