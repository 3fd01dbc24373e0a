import { loadTimingOf } from "../dom/load-timing";
import { allMatching, allScopes, within } from "../dom/tree";
import { Visibility } from "../dom/visibility";

const busy = ['[aria-busy="true"]', "[role=progressbar]:not([aria-valuenow])", "progress:not([value])"];

/** Whether the document is still arriving, or shows by a spinner that its content is. */
export function isLoading(root: Element): boolean {
  const { ownerDocument } = root;
  const timing = loadTimingOf(root);
  const runsScripts = ownerDocument.readyState === "interactive" && timing?.domContentLoadedEventStart === 0;
  if (ownerDocument.readyState === "loading" || runsScripts) return true;
  const visibility = new Visibility();
  const shows = (element: Element | null): boolean =>
    element !== null && within(root, element) && visibility.seesBox(visibility.look(element));
  const spinners = allScopes().flatMap((scope) => scope.getAnimations().filter(spins));
  return [...allMatching(...busy), ...spinners.map(({ effect }) => (effect as KeyframeEffect).target)].some(shows);
}

/** A logo that turns does so slowly. */
function spins({ effect, playState }: Animation): boolean {
  const { iterations, duration } = effect?.getComputedTiming() ?? {};
  const turns = ({ transform, rotate }: ComputedKeyframe): boolean =>
    /(3[56]\ddeg|1turn)/.test(`${transform}${rotate}`);
  const endless = playState === "running" && iterations === Number.POSITIVE_INFINITY;
  return endless && Number(duration) <= 2500 && (effect as KeyframeEffect).getKeyframes().some(turns);
}
