import { clipboardThrough } from "../../src/background/clipboard";
import { inspectingMethods } from "../../src/background/inspecting";
import type { Handlers } from "../../src/background/methods";
import { type Shares, webOrigin } from "../../src/background/shares";
import { start } from "../../src/background/start";
import type { FirefoxMethods } from "../../src/generated/protocol";
import { writeAndDigest } from "../../src/shared/clipboard-page";
import { permissionFor } from "../../src/shared/traits";
import { capture } from "./capture";
import { evaluate } from "./evaluate";
import { historyEntry } from "./history";
import { hooksPort } from "./hooks-protocol";
import { FirefoxInspector } from "./inspector";
import { translateNavigations } from "./navigations";

let shares: Shares | undefined;
const ready = start(
  "firefox",
  (core) => {
    shares = core.shares;
    translateNavigations(core.events);
    const inspector = new FirefoxInspector(core);
    const methods: Handlers<FirefoxMethods> = {
      capture: (job, shot) => capture(job, shot, core),
      evaluate: (job, script) => evaluate(job, script, core),
    };
    return {
      inspector,
      methods: { ...methods, ...inspectingMethods(core, inspector) },
      clipboard: clipboardThrough(writeAndDigest),
      prepareInput: async () => false,
      history: historyEntry,
    };
  },
  [hooksPort],
);

chrome.runtime.onConnect.addListener(
  (port) => void (port.name === hooksPort && ready.then(({ inspector }) => inspector.hooks.serve(port))),
);
// The browser takes a request only while the key press lasts, so this runs before the share is toggled.
chrome.commands.onCommand.addListener((_command, tab) => {
  const origin = webOrigin(tab?.url);
  if (origin && !shares?.ofTab(tab?.id ?? -1)) void chrome.permissions.request(permissionFor(origin));
});
