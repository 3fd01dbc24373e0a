import type { Handlers } from "../../src/background/methods";
import { start } from "../../src/background/start";
import type { ChromeMethods } from "../../src/generated/protocol";
import { capture } from "./capture";
import { Debugger } from "./debugger";
import { evaluate } from "./evaluate";
import { relayInput } from "./input";

const ready = start("chrome", (core) => {
  const cdp = new Debugger(core);
  const methods: Handlers<ChromeMethods> = {
    "cdp.input": (job, commands) => relayInput(job, commands, core, cdp),
    "cdp.capture": (job, command) => capture(job, command, core, cdp),
    "cdp.evaluate": (job, command) => evaluate(job, command, core, cdp),
  };
  return { cdp, methods, prepareInput: (share) => cdp.prepareInput(share) };
});

chrome.debugger.onEvent.addListener(
  ({ tabId = -1 }, method, params) => void ready.then(({ cdp }) => cdp.heard(tabId, method, params)),
);
chrome.debugger.onDetach.addListener(
  ({ tabId = -1 }, reason) => void ready.then(({ cdp }) => cdp.detached(tabId, reason)),
);
