import assert from "node:assert/strict";
import { beforeEach, mock, test } from "node:test";
import { Permits } from "../src/background/consent/permits";
import { approvalMode } from "../src/background/consent/policy";
import { Checks } from "../src/background/link/checks";
import { Emitter } from "../src/shared/emitter";
import { Refusal } from "../src/shared/refusal";

mock.timers.enable({ apis: ["setTimeout", "Date"] });

const world = {};
const jobOf = (agent, more = {}) => ({
  agent,
  share: world.share,
  signal: new AbortController().signal,
  whileAsking: (answer) => answer,
  ...more,
});
const allowed = (job = jobOf("shopper")) => world.permits.hasAllowance(job.share, job);

beforeEach(() => {
  const ending = new AbortController();
  const shares = { changed: new Emitter(), ending: () => ending.signal };
  const permits = new Permits(shares, { ask: async () => world.answer() });
  Object.assign(world, {
    ending,
    shares,
    permits,
    share: { origin: "https://a.test" },
    answer: () => "allowForAWhile",
  });
});

test("an allowance is for one caller, on one share", async () => {
  const job = jobOf("shopper");
  await world.permits.ask(job, {}, true);
  assert.deepEqual(job.approval, { mode: "asked", outcome: "allowed" });
  const others = [
    jobOf("another"),
    jobOf("shopper", { remote: { kind: "paired", grant: "g" } }),
    jobOf("shopper", { share: { ...world.share } }),
  ];
  assert.deepEqual([job, ...others].map(allowed), [true, false, false, false]);
});

test("Allow and Deny leave no allowance", async () => {
  world.answer = () => "allow";
  await world.permits.ask(jobOf("shopper"), {}, true);
  world.answer = () => Promise.reject(new Refusal("approval_denied", "No."));
  const denied = jobOf("shopper");
  await assert.rejects(world.permits.ask(denied, {}, true), /No/);
  assert.deepEqual([allowed(), denied.approval.outcome], [false, "pending"]);
});

test("an allowance ends after ten minutes, also if no timer has run", async () => {
  await world.permits.ask(jobOf("shopper"), {}, true);
  mock.timers.setTime(Date.now() + 599_000);
  assert.ok(allowed());
  mock.timers.setTime(Date.now() + 1000);
  assert.ok(!allowed());
});

test("a permit does not come back with its origin", async () => {
  await world.permits.ask(jobOf("shopper"), {}, true);
  for (world.share.origin of ["https://b.test", "https://a.test"]) world.shares.changed.emit();
  assert.ok(!allowed());
});

test("an answer does not count for an origin that the tab has gone to meanwhile", async () => {
  world.answer = () => {
    world.share.origin = "https://b.test";
    return "allowForAWhile";
  };
  await world.permits.ask(jobOf("shopper"), {}, true);
  assert.ok(!allowed());
});

test("a permit ends with its share, for the share's reason", () => {
  const permit = world.permits.grant(jobOf("shopper"), [{ share: world.share }], { kind: "write" });
  world.ending.abort(new Refusal("tab_not_shared", "Closed."));
  world.shares.changed.emit();
  assert.deepEqual([permit.isValid, permit.ended.reason.failure.error], [false, "tab_not_shared"]);
});

test("an expired permit cannot be renewed", () => {
  const permit = world.permits.grant(jobOf("shopper"), [{ share: world.share }], { kind: "write" }).keepFor(1000);
  mock.timers.tick(999);
  assert.ok(permit.keepFor(1000).isValid);
  mock.timers.tick(1000);
  assert.ok(!permit.keepFor(1000).isValid);
});

test("a lost link withdraws all but the allowances", async () => {
  const job = jobOf("shopper");
  await world.permits.ask(job, {}, true);
  const [one, other] = ["/a", "/b"].map((url) =>
    world.permits.grant(job, [{ share: job.share }], { kind: "body", url }),
  );
  world.permits.withdraw(one.id);
  assert.equal(world.permits.find("body", job.share, job), other);
  world.permits.withdraw();
  assert.deepEqual([other.isValid, allowed()], [false, true]);
});

test("only a check's own id lets it proceed, and only until its permit ends", async () => {
  const [checks, ended, ids, passed] = [new Checks(), new AbortController(), [], []];
  const wait = (name) =>
    checks.wait(jobOf("shopper"), { ended: ended.signal }, (id) => ids.push(id)).then(() => passed.push(name));
  const [first, second] = [wait("first"), wait("second")];
  for (const id of ["made up", ids[0], ids[0]]) checks.proceed(id);
  await first;
  ended.abort(new Error("expired"));
  checks.proceed(ids[1]);
  await assert.rejects(second, /expired/);
  assert.deepEqual(passed, ["first"]);
});

const asking = { askBeforeWrite: true };
for (const [want, op, question, settings, share] of [
  ["asked", "click", {}, asking],
  ["off", "click", {}, {}],
  ["asked", "click", { forced: true, underAllowance: true }, {}],
  ["allowance", "click", { underAllowance: true }, asking],
  ["asked", "record start", {}, {}],
  ["permission_required", "click", {}, {}, { readOnly: true }],
  ["sandbox_only", "sandbox", {}, {}, { accessMode: "manual" }],
  ["eval_disabled", "eval", { willAsk: true }, { autoMode: true }],
  ["approval_required", "eval", {}, { allowEval: true }],
  ["asked", "eval", { willAsk: true }, { allowEval: true }],
  ["auto", "eval", {}, { allowEval: true, autoMode: true }],
  ["asked", "eval", { forced: true }, { allowEval: true, autoMode: true }],
]) {
  test(`${op} with ${JSON.stringify({ ...question, ...settings, ...share })} is ${want}`, () => {
    try {
      assert.equal(approvalMode({ op, ...question }, share ?? {}, settings), want);
    } catch (cause) {
      assert.equal(cause.failure?.error, want, cause);
    }
  });
}
