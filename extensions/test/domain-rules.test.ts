import assert from "node:assert/strict";
import { test } from "node:test";
import { faultOf, matchesRules } from "../src/shared/domain-rules";

test("a rule that takes in a public suffix is refused", () => {
  const wildcards = ["*.github.io", "*.co.nz", "*.kawasaki.jp", "*.s3.amazonaws.com", "*.公司.cn", "*.test"];
  const expressions = [String.raw`/.*\.co\.nz/`, "/[a-z]+[.](github|gitlab)[.]io/", "/.*/"];
  for (const rule of [...wildcards, ...expressions]) assert.equal(faultOf(rule), "ruleTooWide", rule);
});

test("a rule matches the hosts of one owner, and no stranger's", () => {
  const cases: [rule: string, own: string | undefined, strangers?: string][] = [
    ["*.alice.github.io", "docs.alice.github.io", "bob.github.io"],
    ["*.example.co.nz", "www.example.co.nz"],
    ["*.localhost", "app.localhost"],
    ["*.amazonaws.com", "www.amazonaws.com", "bucket.s3.amazonaws.com"],
    [String.raw`/.*example\.com/`, "www.example.com", "evil-example.com"],
    ["/www.example.com/", "www.example.com", "wwwxexample.com"],
    [String.raw`/(shop|example[12])\.(com|org)/`, "example2.org"],
    [String.raw`/pr-\d+\.example\.com/`, "pr-17.example.com"],
    [String.raw`/10\.0\.0\.\d+/`, "10.0.0.7"],
    [String.raw`/[a-z]{5}\.github\.io/`, undefined, "alice.github.io"],
    ["*.github.io", undefined, "alice.github.io"],
  ];
  for (const [rule, own, strangers] of cases) {
    if (own) assert.ok(matchesRules([rule], `https://${own}`), `${rule} and ${own}`);
    if (strangers) assert.ok(!matchesRules([rule], `https://${strangers}`), `${rule} and ${strangers}`);
  }
});

test("a rule that is refused says why", () => {
  const faults = {
    ruleTooWide: ["*", "*.com", "*.co.uk", "/[a-z.0-9-]+/", "/a.test|.+/", String.raw`/.*\.github\.io/`],
    ruleBadExpression: ["/(/", "/a)|(.*/"],
    ruleInvalid: ["ex*mple.test", "two words", "<b>x<b>"],
  };
  for (const [fault, rules] of Object.entries(faults))
    for (const rule of rules) assert.equal(faultOf(rule), fault, rule);
});
