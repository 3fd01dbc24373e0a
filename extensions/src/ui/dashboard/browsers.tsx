import type { VNode } from "preact";
import { foreignLine, foreignOrigin } from "../common/foreign-text";
import { message, phrase } from "../common/i18n";
import type { Gateway } from "./gateway";
import type { ConnectedBrowser, SharedTab } from "./operations";
import { flag, rowButton } from "./parts";
import { Section, type SectionProps, useAnswer } from "./section";

export function Browsers(props: SectionProps): VNode {
  const { gateway } = props;
  const loaded = useAnswer(props, "shares", () => Promise.all([gateway.ask("status", {}), gateway.ask("tabs", {})]));
  const [status, tabs = []] = loaded.answer ?? [];
  const isOwn = ({ id }: ConnectedBrowser): boolean => id === gateway.state?.profileId;
  const browsers = status?.extensions.toSorted((a, b) => Number(isOwn(b)) - Number(isOwn(a))) ?? [];
  return (
    <Section id="browsers" loaded={loaded} title={phrase("browsersAndShares")}>
      <ul id="browser-list">
        {browsers.map((browser) =>
          browserCard(
            browser,
            tabs.filter(({ profileId }) => profileId === browser.id),
            isOwn(browser) ? gateway : undefined,
          ),
        )}
      </ul>
    </Section>
  );
}

/** `own` is given for this browser, the only one whose shares the dashboard can end. */
function browserCard(
  { id, label, browser, version, launched }: ConnectedBrowser,
  tabs: SharedTab[],
  own?: Gateway,
): VNode {
  return (
    <li key={id} class={own ? "card own" : "card"}>
      <div class="line">
        <h3 class="one-line">{label ? foreignLine(label) : message("unlabelledProfile")}</h3>
        {own && flag("thisBrowser", "plain")}
        {launched && flag("launchedBrowser")}
        <span class="quiet end">{phrase("browserVersion", foreignLine(browser), foreignLine(version))}</span>
      </div>
      {tabs.length > 0 ? (
        <ul class="rows">{tabs.map((tab) => shareRow(tab, own))}</ul>
      ) : (
        <p class="quiet empty">{message("browserSharesNothing")}</p>
      )}
    </li>
  );
}

function shareRow({ ref, title, origin, accessMode, readOnly }: SharedTab, own?: Gateway): VNode {
  return (
    <li key={ref} class="line">
      <div class="about">
        <p class="line">
          <span class="ref">{foreignLine(ref)}</span>
          <span id={`share-${ref}`} class="title one-line">
            {title ? foreignLine(title) : message("untitledTab")}
          </span>
        </p>
        <p class="quiet">{foreignOrigin(origin)}</p>
      </div>
      {readOnly && flag("readOnly", "plain")}
      {accessMode !== "manual" && flag(accessMode === "domain" ? "domainRules" : "flagAllTabs")}
      {own && rowButton("stopSharing", "stop", `share-${ref}`, () => own.stopSharing(ref))}
    </li>
  );
}
