import { Emitter, unless } from "../../src/background/emitter";
import type { Job } from "../../src/background/job";
import type { Share } from "../../src/background/shares";
import type { IdleArgs } from "../../src/generated/protocol";
import { Refusal } from "../../src/shared/refusal";

interface Flight {
  frameId?: string;
  loaderId: string;
  began: number;
  silence?: ReturnType<typeof setTimeout>;
}

/** The fields of CDP's events that are used here. */
interface NetworkEvent {
  requestId: string;
  loaderId: string;
  frameId?: string;
  type?: string;
  frame: { id: string; loaderId: string; parentId?: string };
}

/** These stay open by design. */
const endless = new Set(["EventSource", "Media"]);
/** The end of a response that the page does not read is never reported, so silence has to stand for it. */
const silenceMs = 1000;

/** Knows which of a shared tab's requests are in flight, and nothing else about them. */
export class Traffic {
  readonly #flights = new WeakMap<Share, Map<string, Flight>>();
  readonly #changed = new Emitter<{ share: Share; flight: Flight }>();

  heard(share: Share, method: string, params: object | undefined): void {
    const { requestId, loaderId, frameId, type = "", frame } = (params ?? {}) as NetworkEvent;
    const flights = this.#flightsOf(share);
    const end = (id: string): void => {
      const flight = flights.get(id);
      flights.delete(id);
      clearTimeout(flight?.silence);
      if (flight) this.#changed.emit({ share, flight });
    };
    const endAll = (which: (flight: Flight) => boolean): void => {
      for (const [id, flight] of flights) if (which(flight)) end(id);
    };
    // A worker's script has no loader, and its end is reported only to a debugger of the worker.
    if (method === "Network.requestWillBeSent" && loaderId && !endless.has(type)) {
      const flight = { frameId, loaderId, began: Date.now() };
      flights.set(requestId, flight);
      this.#changed.emit({ share, flight });
    } else if (method === "Network.responseReceived" || method === "Network.dataReceived") {
      const flight = flights.get(requestId);
      if (!flight || (type !== "Fetch" && !flight.silence)) return;
      clearTimeout(flight.silence);
      flight.silence = setTimeout(end, silenceMs, requestId);
    } else if (method === "Network.loadingFinished" || method === "Network.loadingFailed") {
      end(requestId);
    } else if (method === "Page.frameDetached") {
      // Also sent for a frame that moves to another process, where its request ends unheard.
      endAll((flight) => flight.frameId === frameId);
    } else if (method === "Page.frameNavigated") {
      endAll((flight) => flight.loaderId !== frame.loaderId && (!frame.parentId || flight.frameId === frame.id));
    }
  }

  /** Without the debugger, the end of these requests will never be heard. */
  forget(share: Share): void {
    this.#flights.delete(share);
  }

  /** Resolves to whether there was anything to wait for. */
  async idle({ share, deadline, signal }: Job, { quietMs, youngerThanMs }: IdleArgs): Promise<boolean> {
    const oldest = youngerThanMs === undefined ? 0 : Date.now() - youngerThanMs;
    const inFlight = (): number => [...this.#flightsOf(share).values()].filter(({ began }) => began >= oldest).length;
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    let waited = inFlight() > 0;
    let quiet = waited ? undefined : setTimeout(resolve, quietMs);
    const stop = this.#changed.on((change) => {
      if (change.share !== share || change.flight.began < oldest) return;
      waited = true;
      clearTimeout(quiet);
      if (inFlight() === 0) quiet = setTimeout(resolve, quietMs);
    });
    const late = setTimeout(
      () => reject(new Refusal("timeout", `The network is not idle. Requests in flight: ${inFlight()}.`)),
      deadline - Date.now(),
    );
    try {
      await unless(signal, promise);
      return waited;
    } finally {
      stop();
      clearTimeout(quiet);
      clearTimeout(late);
    }
  }

  #flightsOf(share: Share): Map<string, Flight> {
    const flights = this.#flights.get(share) ?? new Map<string, Flight>();
    this.#flights.set(share, flights);
    return flights;
  }
}
