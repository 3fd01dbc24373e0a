package conformance_test

import (
	"slices"
	"testing"

	. "abg/testbed/driver"
)

func TestState(t *testing.T) {
	inOneBrowser(t, map[string]scenario{
		"with two sites logged in, it is the tab's own": {``, func(t *testing.T, p tab) {
			bank := NewOtherSite(t).Page(`<script>localStorage.bankKey = sessionStorage.bankKey = "bank-value"</script>`, "Set-Cookie", "bankSid=bank-value")
			WaitUntil(t, p.Open(t, bank), "localStorage.bankKey")
			p.Eval(`new Promise(onload => document.body.append(Object.assign(document.createElement("iframe"), {onload, src: ` + Quote(bank) + `}))).then(() => 0)`)
			p.fetches(answers(p.Site, 200, "", "Set-Cookie", "sid=own-value; HttpOnly; SameSite=Strict"), "")
			p.Eval(`document.cookie = "theme=dark"; localStorage.cart = "own-value"; localStorage.other = ""; sessionStorage.step = "own-value"`)

			for kind, names := range map[string][]string{"cookies": {"sid", "theme"}, "local-storage": {"cart", "other"}, "session-storage": {"step"}} {
				masked, shown := p.ok("state", "--kind", kind), p.ok("state", "--kind", kind, "--values")
				key := map[bool]string{true: "name", false: "key"}[kind == "cookies"]
				Equal(t, slices.Sorted(slices.Values(valuesOf(masked.At("items"), key))), names)
				Lacks(t, masked, "own-value", "dark")
				Lacks(t, shown, "bank")
				one := p.ok("state", "--kind", kind, "--values", "--"+key, names[0][:2]+"*").At("items")
				Equal(t, valuesOf(one, "value"), []string{"own-value"})
			}
			Equal(t, p.ok("state", "--kind", "cookies", "--name", "sid").At("items", 0, "httpOnly"), true)
			Lacks(t, ReadFile(t, p.Abg.Home, "audit.jsonl"), "own-value")
		}},
	})
}
