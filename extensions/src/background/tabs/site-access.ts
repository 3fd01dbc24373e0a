import { Emitter } from "../../shared/emitter";
import { Refusal } from "../../shared/refusal";
import { permissionFor, traits } from "../../shared/traits";
import { type Share, type Shares, wholeProfile } from "./shares";

const barred = new Refusal("permission_required", "The user has not given the browser's permission for this site.", {
  hint: 'Ask the user to click the extension\'s icon, press "Allow this site", and then "Allow" in the browser\'s prompt.',
});

/** Knows whether the browser lets us into each share's site, without asking it on every command. */
export class SiteAccess {
  readonly changed = new Emitter();
  readonly #granted = new Map<string, Promise<boolean>>();
  readonly #barred = new WeakSet<Share>();
  readonly #withdrawals = new WeakMap<Share, AbortController>();

  static async load(shares: Shares): Promise<SiteAccess> {
    const sites = new SiteAccess();
    const review = (): Promise<unknown> => {
      sites.#granted.clear();
      return Promise.all(shares.all.map((share) => sites.has(share)));
    };
    for (const event of [chrome.permissions.onAdded, chrome.permissions.onRemoved]) event.addListener(review);
    shares.began.on((share) => void sites.has(share));
    await review();
    return sites;
  }

  async has(share: Share): Promise<boolean> {
    if (!traits.sitePermissions || share === wholeProfile) return true;
    const { origin } = share;
    const asking = this.#granted.get(origin) ?? chrome.permissions.contains(permissionFor(origin));
    this.#granted.set(origin, asking);
    const granted = await asking;
    if (!granted) {
      // A no is not kept: a command can overtake the news that the user has allowed the site.
      this.#granted.delete(origin);
      this.#withdrawals.get(share)?.abort(barred);
      this.#withdrawals.delete(share);
    }
    if (granted === this.isBarred(share)) {
      this.#barred[granted ? "delete" : "add"](share);
      this.changed.emit();
    }
    return granted;
  }

  /** As far as the browser has answered. */
  isBarred(share: Share): boolean {
    return this.#barred.has(share);
  }

  async require(share: Share): Promise<void> {
    if (!(await this.has(share))) throw barred;
  }

  /** Aborts, with the refusal, when the site is next found to be barred. The runtime in the page would go on working. */
  withdrawal(share: Share): AbortSignal {
    const withdrawal = this.#withdrawals.get(share) ?? new AbortController();
    this.#withdrawals.set(share, withdrawal);
    return withdrawal.signal;
  }
}
