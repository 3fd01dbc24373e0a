import { Traffic } from "../../src/background/inspect/traffic";
import type { Share } from "../../src/background/tabs/shares";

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

export class DebuggedTraffic extends Traffic<Flight> {
  heard(share: Share, method: string, params: object | undefined): void {
    const { requestId, loaderId, frameId, type = "", frame } = (params ?? {}) as NetworkEvent;
    const flights = this.flightsOf(share);
    const end = (id: string): void => {
      clearTimeout(flights.get(id)?.silence);
      this.end(share, id);
    };
    const endAll = (which: (flight: Flight) => boolean): void => {
      for (const [id, flight] of flights) if (which(flight)) end(id);
    };
    // A worker's script has no loader, and its end is reported only to a debugger of the worker.
    if (method === "Network.requestWillBeSent" && loaderId && !endless.has(type)) {
      this.begin(share, requestId, { frameId, loaderId, began: Date.now() });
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
}
