import { create, find, setContent } from "../common/dom";
import { foreignLine, foreignOrigin } from "../common/foreign-text";
import { message, phrase } from "../common/i18n";
import type { Gateway } from "./gateway";
import { listOf } from "./list";
import type { ConnectedBrowser, SharedTab } from "./operations";
import { flag, rowButton } from "./parts";
import type { Section } from "./section";

/** Titles are set apart, in place: a page that kept changing its own would rebuild "Stop sharing" under the pointer. */
type ShareView = Omit<SharedTab, "title" | "profileId">;
type BrowserView = ConnectedBrowser & { own: boolean; tabs: ShareView[] };

export const browsersSection: Section = {
  id: "browsers",
  topic: "shares",
  start(gateway) {
    const show = listOf(find("#browser-list"), (browser: BrowserView) => browserCard(browser, gateway));
    return async () => {
      const [{ extensions }, tabs] = await Promise.all([gateway.ask("status", {}), gateway.ask("tabs", {})]);
      const browsers = extensions.map((browser) => ({
        ...browser,
        own: browser.id === gateway.state?.profileId,
        tabs: tabs
          .filter(({ profileId }) => profileId === browser.id)
          .map(({ ref, origin, accessMode, readOnly }) => ({ ref, origin, accessMode, readOnly })),
      }));
      show(browsers.sort((a, b) => Number(b.own) - Number(a.own)));
      for (const { ref, title } of tabs) {
        const name = document.getElementById(`share-${ref}`);
        if (name) setContent(name, title ? foreignLine(title) : message("untitledTab"));
      }
    };
  },
};

function browserCard({ label, browser, version, launched, own, tabs }: BrowserView, gateway: Gateway): HTMLElement {
  const head = create(
    "div",
    "line",
    create("h3", "one-line", label ? foreignLine(label) : message("unlabelledProfile")),
  );
  if (own) head.append(flag("thisBrowser", "plain"));
  if (launched) head.append(flag("launchedBrowser"));
  head.append(create("span", "quiet end", phrase("browserVersion", foreignLine(browser), foreignLine(version))));
  const shares = tabs.length
    ? create("ul", "rows", ...tabs.map((tab) => shareRow(tab, own ? () => gateway.stopSharing(tab.ref) : undefined)))
    : create("p", "quiet empty", message("browserSharesNothing"));
  return create("li", own ? "card own" : "card", head, shares);
}

function shareRow({ ref, origin, accessMode, readOnly }: ShareView, stop?: () => void): HTMLElement {
  const name = create("span", "title one-line");
  name.id = `share-${ref}`;
  const about = create(
    "div",
    "about",
    create("p", "line", create("span", "ref", foreignLine(ref)), name),
    create("p", "quiet", foreignOrigin(origin)),
  );
  const row = create("li", "line", about);
  if (readOnly) row.append(flag("readOnly", "plain"));
  if (accessMode !== "manual") row.append(flag(accessMode === "domain" ? "domainRules" : "flagAllTabs"));
  if (stop) row.append(rowButton("stopSharing", "stop", name, stop));
  return row;
}
