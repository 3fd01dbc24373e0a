// The browser's optional permissions, which are held only while a share or a switch needs them.
import { Refusal } from "../shared/refusal";
import { allSites, permissionFor, traits } from "../shared/traits";
import type { Profile } from "./profile";
import { type Share, type Shares, wholeProfile } from "./shares";

/** Gives the permission for a site back once no share needs it, also one that was left when the browser quit. */
export async function returnUnusedSites(shares: Shares): Promise<void> {
  const originsOf = ({ accessMode, origin, frameOrigins = [] }: Share): string[] =>
    traits.sitePermissions && accessMode === "manual" ? [origin, ...frameOrigins] : frameOrigins;
  const { origins = [] } = await chrome.permissions.getAll();
  let before = new Set(origins.filter((pattern) => /^https?:\/\/[^*]/.test(pattern)));
  const giveBack = (): void => {
    const now = new Set(shares.all.flatMap(originsOf).flatMap((origin) => permissionFor(origin).origins));
    // It fails where all sites are required, as in a launched browser.
    for (const pattern of before.difference(now)) chrome.permissions.remove({ origins: [pattern] }).catch(() => {});
    before = now;
  };
  shares.changed.on(giveBack);
  giveBack();
}

export async function returnAllSitesIfUnused({ settings, domainRules, config }: Profile): Promise<void> {
  // A launched browser's copy requires the permission.
  if (!(settings.allTabs || settings.screenshots || domainRules.active || config.sandbox))
    await chrome.permissions.remove(allSites);
}

export function returnPermissionsOfSwitches(profile: Profile): void {
  let before = profile.settings;
  profile.changed.on(() => {
    const now = profile.settings;
    if (before.screenshots && !now.screenshots) void returnAllSitesIfUnused(profile);
    if (before.allowEval && !now.allowEval && traits.evalPermissions.length > 0)
      void chrome.permissions.remove({ permissions: traits.evalPermissions });
    before = now;
  });
}

/** Knows whether the browser lets us into each share's site, without asking it on every command. */
export class SiteAccess {
  readonly #granted = new Map<string, Promise<boolean>>();

  constructor() {
    for (const event of [chrome.permissions.onAdded, chrome.permissions.onRemoved])
      event.addListener(() => this.#granted.clear());
  }

  async has(share: Share): Promise<boolean> {
    if (!traits.sitePermissions || share === wholeProfile) return true;
    const granted = this.#granted.get(share.origin) ?? chrome.permissions.contains(permissionFor(share.origin));
    this.#granted.set(share.origin, granted);
    return granted;
  }

  async require(share: Share): Promise<void> {
    if (await this.has(share)) return;
    throw new Refusal("permission_required", "The user has not given the browser's permission for this site.", {
      hint: 'Ask the user to click the extension\'s icon, press "Allow this site", and then "Allow" in the browser\'s prompt.',
    });
  }
}
