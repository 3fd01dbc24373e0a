// Between a write and the runtime that holds its element.
import { type Aim, modifierBits } from "../generated/protocol";
import type { Held, Hold } from "../shared/runtime-protocol";
import type { Wait } from "./document";
import { unless } from "./emitter";
import { frameTree } from "./frame-tree";
import type { Venue } from "./frames";
import type { Share } from "./shares";
import type { Parts } from "./tickets";
import type { ElementWrite } from "./writes/write";

const shortcut = /Mac|iPhone|iPad/.test(navigator.platform) ? modifierBits.meta : modifierBits.ctrl;

export function holdIn({ frame }: Venue, ticket: string, { spot, need }: ElementWrite): Hold {
  return {
    ticket,
    spot: { ...spot, frame },
    need: need.kind === "drag" ? { ...need, to: { ...need.to, frame } } : need,
  };
}

/** The user is told of another origin's frame even if they have allowed it. */
export async function describeIn(share: Share, venue: Venue, held: Held): Promise<Held> {
  return { ...held, element: { ...held.element, frameOrigin: await originReached(share, venue, held.element) } };
}

/** The page knows only where it sent a frame. If no frame is there now, it has gone on to another origin. */
async function originReached(
  share: Share,
  { root }: Venue,
  { frameOrigin }: { frameOrigin?: string },
): Promise<string | undefined> {
  if (frameOrigin === undefined) return root?.origin;
  const foreign = new Set((await frameTree(share)).map(({ origin }) => origin));
  foreign.delete(root?.origin ?? share.origin);
  if (foreign.has(frameOrigin)) return frameOrigin;
  return foreign.size === 1 ? [...foreign][0] : "null";
}

export async function aimIn(
  { frames, platform }: Parts,
  share: Share,
  venue: Venue,
  hold: Hold,
  wait: Wait,
): Promise<Omit<Aim, "held">> {
  const { kind } = hold.need;
  const trusted = kind !== "edit" && (await unless(wait.signal, platform().prepareInput(share)));
  const { byScript, ...found } = await venue.document.call("aim", hold, wait);
  const aim = { ...found, trusted: trusted && !byScript, shortcut };
  aim.frameOrigin = await originReached(share, venue, aim);
  if (!venue.root || !trusted || aim.done || kind === "keys" || kind === "field") return aim;
  const [point, to] = (await frames.place(share, venue, aim.to ? [aim.point, aim.to] : [aim.point], wait)) ?? [];
  return point ? { ...aim, point, to } : { ...aim, trusted: false };
}
