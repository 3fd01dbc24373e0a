import type { IdleArgs } from "../../generated/protocol";
import { abortable, Emitter } from "../../shared/emitter";
import { Refusal } from "../../shared/refusal";
import type { Job } from "../tabs/job";
import type { Share } from "../tabs/shares";

/** Knows which of a shared tab's requests are in flight, and nothing else about them. */
export class Traffic<Flight extends { began: number } = { began: number }> {
  readonly #flights = new WeakMap<Share, Map<string, Flight>>();
  readonly #changed = new Emitter<{ share: Share; flight: Flight }>();

  begin(share: Share, id: string, flight: Flight): void {
    this.flightsOf(share).set(id, flight);
    this.#changed.emit({ share, flight });
  }

  end(share: Share, id: string): void {
    const flight = this.flightsOf(share).get(id);
    this.flightsOf(share).delete(id);
    if (flight) this.#changed.emit({ share, flight });
  }

  /** For when the end of these requests will never be heard. */
  forget(share: Share): void {
    this.#flights.delete(share);
  }

  /** Resolves to whether there was anything to wait for. */
  async idle({ share, deadline, signal }: Job, { quietMs, youngerThanMs }: IdleArgs): Promise<boolean> {
    const oldest = youngerThanMs === undefined ? 0 : Date.now() - youngerThanMs;
    const inFlight = (): number => [...this.flightsOf(share).values()].filter(({ began }) => began >= oldest).length;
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
      await abortable(signal, promise);
      return waited;
    } finally {
      stop();
      clearTimeout(quiet);
      clearTimeout(late);
    }
  }

  protected flightsOf(share: Share): Map<string, Flight> {
    const flights = this.#flights.get(share) ?? new Map<string, Flight>();
    this.#flights.set(share, flights);
    return flights;
  }
}
