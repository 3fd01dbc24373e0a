import { windowOf } from "./tree";

/** When the node's document reached each stage of loading. A stage that is still to come has the time 0. */
export function loadTimingOf(node: Node): PerformanceNavigationTiming | undefined {
  return windowOf(node).performance.getEntriesByType("navigation")[0] as PerformanceNavigationTiming | undefined;
}
