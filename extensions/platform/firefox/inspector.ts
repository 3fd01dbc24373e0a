import type { Inspector } from "../../src/background/inspect/inspecting";
import { cookieItem } from "../../src/background/inspect/state";
import { Traffic } from "../../src/background/inspect/traffic";
import type { Services } from "../../src/background/start";
import type { Job } from "../../src/background/tabs/job";
import type { Share } from "../../src/background/tabs/shares";
import type { Download, StoredItem } from "../../src/generated/protocol";
import { allSites } from "../../src/shared/traits";
import { firefox } from "./api";
import { Downloads } from "./downloads";
import { HookKeeper } from "./hook-keeper";
import { Requests } from "./requests";
import { followDocumentResponses } from "./responses";

type Uses = Pick<Services, "shares" | "events" | "journals" | "sites" | "profile">;

/** Feeds each share's journal from webRequest and from the hooks in its pages. */
export class FirefoxInspector implements Inspector {
  readonly traffic = new Traffic();
  readonly hooks: HookKeeper;
  readonly #watches = new WeakMap<Share, { requests: Requests; downloads: Downloads }>();

  constructor(private readonly services: Uses) {
    const { shares, events } = services;
    this.hooks = new HookKeeper(services, (share, url) => this.#watchOf(share).downloads.expect(url));
    shares.began.on((share) => this.#watchOf(share));
    for (const share of shares.all) this.#watchOf(share);
    events.on(({ type, tabId }) => {
      const share = shares.ofTab(tabId);
      if (share && type === "committed") this.#watchOf(share).downloads.arrived(share.url);
    });
    const all = (): Downloads[] => shares.all.map((share) => this.#watchOf(share).downloads);
    chrome.downloads.onCreated.addListener(async (item) => {
      for (const share of shares.all) {
        const tab = await firefox.tabs.get(share.tabId).catch(() => undefined);
        const sameContainer = tab?.cookieStoreId === Reflect.get(item, "cookieStoreId");
        if (sameContainer && this.#watchOf(share).downloads.claim(item)) return;
      }
    });
    chrome.downloads.onChanged.addListener(({ id }) => {
      for (const downloads of all()) void downloads.refresh(id);
    });
  }

  require(share: Share): Promise<void> {
    return this.hooks.ready(share);
  }

  async blindSpot(): Promise<string | undefined> {
    if (await chrome.permissions.contains(allSites)) return undefined;
    return 'Firefox hides requests to other hosts than the shared ones, until the user switches on "Screenshots of every shared tab".';
  }

  body(share: Share, id: string): ReturnType<Inspector["body"]> {
    return this.#watchOf(share).requests.body(id);
  }

  downloads(job: Job, wait: boolean): Promise<Download[]> {
    return this.#watchOf(job.share).downloads.list(job, wait);
  }

  async cookies({ tabId, url }: Share): Promise<StoredItem[]> {
    // A container tab has cookies of its own.
    const { cookieStoreId: storeId } = await firefox.tabs.get(tabId);
    const cookies = await firefox.cookies.getAll({ url, storeId, firstPartyDomain: null });
    // With first-party isolation on, the others are those that the host has inside other sites.
    const host = `.${new URL(url).hostname}`;
    const own = cookies.filter(({ firstPartyDomain: site }) => site === "" || host.endsWith(`.${site}`));
    return own.map(cookieItem);
  }

  #watchOf(share: Share): { requests: Requests; downloads: Downloads } {
    let watch = this.#watches.get(share);
    if (!watch) {
      const { journals, shares, events } = this.services;
      followDocumentResponses(share, events, shares.ending(share));
      const downloads = new Downloads();
      const expect = (url: string, at: number): void => downloads.expect(url, at);
      watch = {
        downloads,
        requests: new Requests(share, journals.of(share), this.traffic, shares.ending(share), expect),
      };
      this.#watches.set(share, watch);
    }
    return watch;
  }
}
