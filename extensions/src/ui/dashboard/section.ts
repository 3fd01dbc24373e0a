import type { Topic } from "../../generated/protocol";
import { find } from "../common/dom";
import type { Gateway } from "./gateway";
import { showFailure } from "./notice";

/** One part of the dashboard. */
export interface Section {
  /** Its element's id. */
  id: string;
  /** What makes it stale. */
  topic: Topic;
  /** Wires it up, once, and returns the function that asks the Gateway and shows the answer. */
  start(gateway: Gateway, refresh: () => void): () => Promise<void>;
}

/** A section rests this many times as long as it took to load, so that a long log cannot keep the Gateway busy. */
const restFactor = 3;
const longestRestMs = 5000;

/** Starts a section, and returns the function that brings it up to date if it is on show. */
export function mount({ id, start }: Section, gateway: Gateway): (when: "now" | "soon") => void {
  const element = find(`#${id}`);
  const failure = find(".load-failure", element);
  const load = start(gateway, () => refresh("now"));
  let [loading, stale] = [false, false];
  let resting: ReturnType<typeof setTimeout> | undefined;

  function refresh(when: "now" | "soon"): void {
    stale = true;
    if (when === "now") clearTimeout(resting);
    if (!loading && (when === "now" || resting === undefined)) void run();
  }

  async function run(): Promise<void> {
    resting = undefined;
    if (!stale || !gateway.connected || document.hidden || element.closest("[hidden]")) return;
    [loading, stale] = [true, false];
    const began = performance.now();
    try {
      await load();
      failure.replaceChildren();
    } catch (cause) {
      // The header tells of a link that broke.
      if (gateway.connected) showFailure(failure, cause);
    }
    element.removeAttribute("aria-busy");
    loading = false;
    resting = setTimeout(run, Math.min(longestRestMs, restFactor * (performance.now() - began)));
  }

  return refresh;
}
