import { permissionFor, type ShareView } from "../shared/ui-protocol";
import { type FrameNode, frameTree } from "./frame-tree";
import type { Share, Shares } from "./shares";

/** Whether the frame's origin, and that of every frame around it, is the shared one or one that the user has allowed. */
export function isAllowed(share: Share, { origin, parent }: FrameNode): boolean {
  const own = origin === share.origin || (share.frameOrigins?.includes(origin) ?? false);
  return own && (!parent || isAllowed(share, parent));
}

/** What the popup offers. An origin counts as allowed only once the browser's own prompt has been answered too. */
export async function foreignOrigins(share: Share): Promise<ShareView["frames"]> {
  const listed = (await frameTree(share)).filter(({ parent }) => parent && isAllowed(share, parent));
  const chosen = share.frameOrigins ?? [];
  const origins = new Set([...listed.map(({ origin }) => origin), ...chosen]);
  for (const origin of [share.origin, "null"]) origins.delete(origin);
  return Promise.all(
    [...origins].map(async (origin) => ({
      origin,
      allowed: chosen.includes(origin) && (await chrome.permissions.contains(permissionFor(origin))),
    })),
  );
}

export function chooseFrameOrigin(shares: Shares, share: Share, origin: string, allowed: boolean): void {
  const others = share.frameOrigins?.filter((other) => other !== origin) ?? [];
  shares.update(share, { frameOrigins: allowed ? [...others, origin] : others });
}

/** Gives the browser's permission for an origin back once no share needs it. */
export function returnUnusedPermissions(shares: Shares): void {
  const inUse = (): Set<string> => new Set(shares.all.flatMap((share) => share.frameOrigins ?? []));
  let before = inUse();
  shares.changed.on(() => {
    const now = inUse();
    // It fails where all sites are required, as in a launched browser.
    for (const origin of before.difference(now)) chrome.permissions.remove(permissionFor(origin)).catch(() => {});
    before = now;
  });
}
