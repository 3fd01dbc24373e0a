import assert from "node:assert/strict";
import { test } from "node:test";

/** Firefox reports an abort, and says that the tab has stopped loading. */
async function afterAnAbort(t) {
  globalThis.browserTraits = {};
  const { translateNavigations } = await import("../platform/firefox/navigations");
  t.mock.timers.enable({ apis: ["setTimeout"] });
  globalThis.chrome = { tabs: { onUpdated: { addListener() {} }, get: async () => ({ status: "complete" }) } };
  const [events, told] = [{}, []];
  translateNavigations(events);
  const give = (type, rest) => events.translate({ tabId: 1, type, ...rest }, (event) => told.push(event.type));
  give("navigating");
  give("failed", { error: "Error code 2152398850", url: "https://example.test/" });
  await new Promise(setImmediate);
  return { give, told };
}

test("a load that Firefox hands to another process has not failed", async (t) => {
  const { give, told } = await afterAnAbort(t);
  give("navigating");
  t.mock.timers.runAll();
  give("committed");
  give("loaded");
  assert.deepEqual(told, ["navigating", "navigating", "committed", "loaded"]);
});

test("a load that nothing takes up again has failed", async (t) => {
  const { told } = await afterAnAbort(t);
  t.mock.timers.runAll();
  assert.deepEqual(told, ["navigating", "failed"]);
});
