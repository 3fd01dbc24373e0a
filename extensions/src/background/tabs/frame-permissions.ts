import { permissionFor } from "../../shared/traits";
import type { ShareView } from "../../shared/ui-protocol";
import { type FrameNode, frameTree } from "./frame-tree";
import { opensFramesOf, type Share, type Shares } from "./shares";
import type { TabEvents } from "./tab-events";

/** Whether the frame's origin, and that of every frame around it, is the shared one or one that the user has allowed. */
export function isAllowed(share: Share, { origin, parent }: FrameNode): boolean {
  const own = origin === share.origin || opensFramesOf(share, origin);
  return own && (!parent || isAllowed(share, parent));
}

/** What the popup offers. The user can take a permission back in the browser's own settings too. */
export async function foreignOrigins(share: Share): Promise<ShareView["frames"]> {
  if (share.everyFrame) return [];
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

/** The user's choices in the popup. An origin opens only once the browser's own prompt has been answered too. */
export class FrameChoices {
  #asked: { share: Share; origin: string } | undefined;

  constructor(
    private readonly shares: Shares,
    private readonly events: TabEvents,
  ) {
    chrome.permissions.onAdded.addListener(() => void this.#followPermission());
    chrome.permissions.onRemoved.addListener(() => void this.#closeWithdrawn());
  }

  /** The origin whose prompt has yet to be answered, if there is one. */
  get awaited(): string[] {
    return this.#asked ? [this.#asked.origin] : [];
  }

  stopAwaiting(): void {
    this.#asked = undefined;
  }

  choose(share: Share, origin: string, allowed: boolean): Promise<void> {
    this.#asked = allowed ? { share, origin } : undefined;
    if (!allowed) this.#set(share, origin, false);
    return this.#followPermission();
  }

  async #followPermission(): Promise<void> {
    const asked = this.#asked;
    if (!asked || !(await chrome.permissions.contains(permissionFor(asked.origin))) || this.#asked !== asked) return;
    this.#asked = undefined;
    if (!this.shares.ending(asked.share).aborted) this.#set(asked.share, asked.origin, true);
  }

  /** What is already in a frame would go on reporting its console. */
  async #closeWithdrawn(): Promise<void> {
    for (const share of this.shares.all)
      for (const origin of share.frameOrigins ?? [])
        if (!(await chrome.permissions.contains(permissionFor(origin)))) this.#set(share, origin, false);
  }

  #set(share: Share, origin: string, allowed: boolean): void {
    const others = share.frameOrigins?.filter((other) => other !== origin) ?? [];
    this.shares.update(share, { frameOrigins: allowed ? [...others, origin] : others });
    this.events.emit({ tabId: share.tabId, type: "framesChanged" });
  }
}
