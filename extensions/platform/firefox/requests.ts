import {
  closedToPage,
  longestUrl,
  mostFlights,
  notText,
  pageMayRead,
  safeHeaders,
  tenths,
} from "../../src/background/inspect/exchanges";
import type { Inspector } from "../../src/background/inspect/inspecting";
import type { Entry, Journal, Source } from "../../src/background/inspect/journal";
import type { Traffic } from "../../src/background/inspect/traffic";
import { covers, opensFramesOf, type Share, webOrigin } from "../../src/background/tabs/shares";
import type { Exchange } from "../../src/generated/protocol";
import { cut } from "../../src/shared/cut";
import { firefox, headerIn, type RequestDetails, type RequestStage } from "./api";
import { Bodies } from "./bodies";

/** Firefox has one type for XMLHttpRequest, fetch and EventSource. */
const asked = "xmlhttprequest";
const types: Record<string, string> = {
  ...{ main_frame: "document", sub_frame: "document", [asked]: "xhr/fetch", imageset: "image", beacon: "ping" },
  ...Object.fromEntries("stylesheet script image media font websocket ping".split(" ").map((type) => [type, type])),
};

interface Flight {
  entry: Entry;
  exchange: Exchange;
  /** The origin of the document that asked. */
  asker: string;
  began: number;
  /** How it asked for another origin's leave, if it did. */
  cors?: "anonymous" | "with credentials";
  sent?: number;
  answered?: number;
}

/** Follows one shared tab's requests into its journal. It keeps no request header, cookie or body. */
export class Requests {
  readonly #flights = new Map<string, Flight>();
  readonly #bodies = new Bodies();
  #count = 0;

  constructor(
    private readonly share: Share,
    private readonly journal: Journal,
    private readonly traffic: Traffic,
    until: AbortSignal,
    private readonly sawDocument: (url: string, at: number) => void,
  ) {
    const listen = (
      stage: RequestStage,
      hear: (details: RequestDetails) => void,
      extra?: string[],
      only?: string[],
    ): void => {
      // An event that has no extras refuses even an undefined one.
      const filter = { urls: ["<all_urls>"], tabId: share.tabId, types: only };
      firefox.webRequest[stage].addListener(hear, filter, ...(extra ? [extra] : []));
      until.addEventListener("abort", () => firefox.webRequest[stage].removeListener(hear));
    };
    const known =
      (use: (flight: Flight, details: RequestDetails) => void) =>
      (details: RequestDetails): void => {
        const flight = this.#flights.get(details.requestId);
        if (flight?.exchange.pending) use(flight, details);
      };
    const ending = known((flight, details) => this.#end(flight, details));
    listen("onBeforeRequest", (details) => this.#begin(details));
    listen(
      "onSendHeaders",
      known((flight, details) => this.#send(flight, details)),
      ["requestHeaders"],
    );
    listen(
      "onHeadersReceived",
      known((flight, details) => this.#respond(flight, details)),
      ["responseHeaders"],
    );
    // A body can be followed only from a listener that holds the response up, so that is kept to what scripts ask for.
    listen(
      "onHeadersReceived",
      known((flight, details) => this.#keepBody(flight, details)),
      ["blocking", "responseHeaders"],
      [asked],
    );
    listen("onBeforeRedirect", ending, ["responseHeaders"]);
    listen("onCompleted", ending, ["responseHeaders"]);
    listen("onErrorOccurred", ending);
  }

  async body(id: string): ReturnType<Inspector["body"]> {
    const flight = this.#flights.values().find(({ exchange }) => exchange.id === id);
    const gone = {
      unavailable: "It was not kept: in Firefox only answers to fetch and XMLHttpRequest are, up to 5 MiB.",
    };
    if (!flight || !this.journal.isOpen(flight.entry)) return gone;
    if (!isReadable(flight)) return closedToPage;
    const bytes = await this.#bodies.of(id)?.then((blob) => blob?.bytes());
    if (flight.exchange.error) return { unavailable: "The request failed, so the page did not get it either." };
    if (!bytes) return gone;
    try {
      const charset = /charset="?([\w-]+)/i.exec(flight.exchange.headers?.["content-type"] ?? "")?.[1];
      return bytes.includes(0) ? notText : { text: new TextDecoder(charset, { fatal: true }).decode(bytes) };
    } catch {
      return notText;
    }
  }

  #begin(details: RequestDetails): void {
    const { requestId, url, method, type, timeStamp, documentUrl } = details;
    this.#flights.delete(requestId);
    const admission = this.#admit(details);
    if (!admission || !/^(http|ws)s?:/.test(url)) return;
    if (types[type] === "document") this.sawDocument(url, timeStamp);
    const exchange: Exchange = {
      id: `r${++this.#count}`,
      url: cut(url.replace(/#.*/s, ""), longestUrl),
      method: cut(method, 32),
      type: types[type] ?? "other",
      status: 0,
      pending: true,
    };
    const entry = this.journal.add({ type: "network", request: exchange }, timeStamp, admission);
    this.#flights.set(requestId, { entry, exchange, asker: webOrigin(documentUrl) ?? "null", began: timeStamp });
    if (this.#flights.size > mostFlights) this.#flights.delete(this.#flights.keys().next().value ?? "");
    if (type !== "media" && type !== "websocket") this.traffic.begin(this.share, requestId, { began: Date.now() });
  }

  /** A request is the page's only if its document, and every one around that, is of an origin that is open. */
  #admit({ type, url, documentUrl, frameId, frameAncestors = [] }: RequestDetails): Source | undefined {
    const share = this.share;
    const origin = webOrigin(types[type] === "document" ? url : documentUrl);
    if (!origin) return undefined;
    // The request can be ahead of the share's own news of a navigation.
    if (frameId === 0) return covers(share, origin) ? { origin } : undefined;
    const isOpen = (each?: string): boolean => each === share.origin || opensFramesOf(share, each ?? "");
    if (!isOpen(origin) || !frameAncestors.every((ancestor) => isOpen(webOrigin(ancestor.url)))) return undefined;
    return { origin, foreign: origin !== share.origin };
  }

  /** An event stream never ends, and Firefox tells of its response only with the first event. */
  #send(flight: Flight, { requestId, timeStamp, requestHeaders }: RequestDetails): void {
    flight.sent = timeStamp;
    const header = (wanted: string): string | undefined => headerIn(requestHeaders, wanted);
    if (header("origin") && header("sec-fetch-mode") !== "no-cors")
      flight.cors = header("cookie") || header("authorization") ? "with credentials" : "anonymous";
    if (header("accept") !== "text/event-stream") return;
    flight.exchange.type = "eventsource";
    this.traffic.end(this.share, requestId);
  }

  #respond(
    flight: Flight,
    { requestId, statusCode, statusLine = "", responseHeaders = [], fromCache, timeStamp }: RequestDetails,
  ): void {
    const headers = safeHeaders(responseHeaders.map(({ name, value = "" }) => [name, value]));
    const [protocol, , ...words] = statusLine.split(" ");
    const mimeType = headers["content-type"]?.split(";")[0]?.trim();
    flight.answered ??= timeStamp;
    Object.assign(flight.exchange, {
      ...{ status: statusCode, statusText: words.join(" "), protocol: protocol?.toLowerCase() },
      ...{ mimeType, headers, cached: fromCache },
    });
    if (mimeType === "text/event-stream") this.traffic.end(this.share, requestId);
    this.journal.touch(flight.entry);
  }

  #keepBody(flight: Flight, details: RequestDetails): void {
    this.#respond(flight, details);
    const { id, status, mimeType } = flight.exchange;
    const hasOne = (status < 300 || status >= 400) && mimeType !== "text/event-stream";
    if (hasOne && isReadable(flight)) this.#bodies.follow(id, details.requestId);
  }

  #end(flight: Flight, details: RequestDetails): void {
    const { requestId, timeStamp, error, responseSize = 0 } = details;
    if (details.redirectUrl && flight.exchange.type === "document") this.sawDocument(details.redirectUrl, timeStamp);
    if (details.statusCode) this.#respond(flight, details);
    const { began, sent = began, answered } = flight;
    const span = (from: number, to: number): number => tenths(Math.max(0, to - from));
    Object.assign(flight.exchange, {
      ...{ pending: undefined, error, bytes: responseSize, durationMs: span(began, timeStamp) },
      timing: answered && {
        ...{ blocked: span(began, sent), dns: -1, connect: -1, ssl: -1, send: 0 },
        ...{ wait: span(sent, answered), receive: span(answered, timeStamp) },
      },
    });
    this.traffic.end(this.share, requestId);
    this.journal.touch(flight.entry);
  }
}

/** A body is followed before the browser has judged whether the page may have it. */
function isReadable(flight: Flight): boolean {
  const { url, headers = {} } = flight.exchange;
  if (webOrigin(url) === flight.asker) return true;
  const welcomesCredentials =
    headers["access-control-allow-origin"] === flight.asker && headers["access-control-allow-credentials"] === "true";
  return pageMayRead(flight) && (flight.cors === "anonymous" || (flight.cors !== undefined && welcomesCredentials));
}
