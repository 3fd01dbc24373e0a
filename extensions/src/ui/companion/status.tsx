import type { VNode } from "preact";
import type { Paired } from "../../device/store";
import { find, setContent } from "../common/dom";
import { foreignLine, foreignOrigin } from "../common/foreign-text";
import { message } from "../common/i18n";
import { scopeWording } from "../common/scopes";
import { hasNews, type News } from "./news";

type Tab = NonNullable<News["status"]>["tabs"][number];

export function showStatus(paired: Paired, news: News | undefined): void {
  const state = find("#link-state");
  state.hidden = !hasNews(paired);
  state.dataset.state = news ? "connected" : "offline";
  setContent(state, message(news ? "linkConnected" : "linkOffline"));
  setContent(find("#link-address"), foreignLine(new URL(paired.address).host));
  find("#out-of-reach").hidden = news !== undefined || !hasNews(paired);
  find("#no-approvals").hidden = !news || !paired.scopes.includes("approval");
  setContent(find("#granted"), ...paired.scopes.map((scope) => <li>{message(scopeWording[scope].name)}</li>));

  const status = news?.status;
  find("#status").hidden = !status;
  if (!status) return;
  setContent(find("#gateway-facts"), message("companionGateway", status.version, String(status.extensionCount)));
  setContent(find("#tabs"), ...status.tabs.map(tabRow));
  find("#no-tabs").hidden = status.tabs.length > 0;
}

function tabRow({ ref, title, origin, readOnly }: Tab): VNode {
  return (
    <li>
      <p class="line">
        <span class="ref">{foreignLine(ref)}</span>
        <span class="one-line">{title ? foreignLine(title) : message("untitledTab")}</span>
        {readOnly && <span class="flag">{message("readOnly")}</span>}
      </p>
      <p class="quiet">{foreignOrigin(origin)}</p>
    </li>
  );
}
