import { type DashboardAction, dashboardPort } from "../shared/dashboard-protocol";
import { approvalPort, type PopupAction, popupPort } from "../shared/ui-protocol";
import { type Core, loadCore } from "./core";
import { Dashboards } from "./dashboards";
import { Link } from "./link";
import { commonMethods } from "./methods";
import { stopAwaitingPrompts } from "./permissions";
import type { Platform } from "./platform";
import { servePopup } from "./popup";
import { Requests } from "./requests";
import { listenToTabs } from "./tab-watcher";
import { showSharesOnToolbar } from "./toolbar";

/** Starts the worker. It adds every listener before it first waits, since the browser wakes it only for those. */
export function start<Own extends Platform>(
  kind: string,
  createPlatform: (core: Core) => Own,
  platformPorts: string[] = [],
): Promise<Own> {
  let platform: Own;
  const ready = loadCore(() => platform).then((core) => {
    platform = createPlatform(core);
    showSharesOnToolbar(core);
    const requests = new Requests(core, { ...commonMethods(core), ...platform.methods });
    const link = new Link(core, requests, kind);
    void link.connect();
    return { core, link, dashboards: new Dashboards(core, link) };
  });

  listenToTabs(ready.then(({ core }) => core.watcher));
  chrome.windows.onRemoved.addListener(
    (windowId) => void ready.then(({ core }) => core.approvals.windowClosed(windowId)),
  );
  chrome.commands.onCommand.addListener(
    (_command, tab) => void ready.then(({ core }) => tab && toggleShare(core, tab)),
  );
  chrome.runtime.onConnect.addListener((port) => {
    if (platformPorts.includes(port.name)) return;
    // A content script can connect too, and a page that had broken into one must not pass for the user.
    const [page, id = ""] = port.sender?.url?.split("#") ?? [];
    if (page !== chrome.runtime.getURL(`${port.name}.html`)) return port.disconnect();
    const early: unknown[] = [];
    const keep = (message: unknown): void => void early.push(message);
    port.onMessage.addListener(keep);
    void ready.then(({ core, link, dashboards }) => {
      port.onMessage.removeListener(keep);
      if (port.name === popupPort) servePopup(port, core, link, early as PopupAction[]);
      else if (port.name === dashboardPort) dashboards.serve(port, early as DashboardAction[]);
      else if (port.name === approvalPort) core.approvals.serve(port, id);
    });
  });

  // These only start a worker that has been stopped.
  for (const event of [chrome.runtime.onStartup, chrome.runtime.onMessage, chrome.alarms.onAlarm])
    event.addListener(() => {});
  void chrome.alarms.create("look for the Gateway", { periodInMinutes: 0.5 });
  return ready.then(() => platform);
}

function toggleShare(core: Core, tab: chrome.tabs.Tab): void {
  const { shares } = core;
  stopAwaitingPrompts(core);
  const share = shares.ofTab(tab.id ?? -1);
  if (share) shares.end(share, "revoked_by_user");
  else shares.begin(tab, "manual");
}
