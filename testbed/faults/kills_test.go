package faults_test

import (
	"slices"
	"testing"
	"time"

	. "abg/testbed/driver"
)

func TestKillsAtRandomMomentsRepeatNoWrite(t *testing.T) {
	t.Parallel()
	const rounds, atOnce = 12, 4
	g, random, profile := NewGateway(t), Seeded(t), TempDir(t)
	till := newTill(NewSite(t), rounds*(atOnce+1))
	var u *User
	var refs []string
	openBrowser := func() {
		u = NewUserOf(t, g, Options{Profile: profile})
		tab := u.Open(t, till.URL)
		ref := u.Share(tab)
		if slices.Contains(refs, ref) {
			t.Errorf("%s was given out twice", ref)
		}
		refs = append(refs, ref)
		var asks bool
		u.InPopup(tab, func(popup Page) { asks = popup.Eval(`document.querySelector("#ask-before-write").checked`).Bool() })
		if asks {
			u.Flip(tab, "#ask-before-write")
		}
	}
	openBrowser()
	outcomes := map[string]string{}
	for round := range rounds {
		ref, daemon := refs[len(refs)-1], g.OK("status").At("pid").Int()
		clicks := map[string]*Command{}
		var buttons []string
		for range atOnce {
			button := till.next()
			buttons, clicks[button] = append(buttons, button), g.Start("click", ref, "--selector", button, "--timeout", "5000")
		}
		// The first click's arrival keeps the moment among the writes, however slow the machine is.
		if random.IntN(4) > 0 {
			Eventually(t, "a click has arrived", func() bool { return slices.ContainsFunc(buttons, func(b string) bool { return till.times(b) > 0 }) })
		}
		time.Sleep(time.Duration(random.IntN(20_000)) * time.Microsecond)
		victim := []string{"daemon", "worker", "daemon", "worker", "daemon", "browser"}[round%6]
		switch victim {
		case "daemon":
			Kill(t, daemon)
		case "worker":
			u.StopWorker(t)
		case "browser":
			Kill(t, u.PID())
		}
		for button, click := range clicks {
			outcomes[button] = outcome(click.Result())
		}
		if victim == "browser" {
			Eventually(t, "the browser has gone", func() bool { return g.OK("status").At("extensionCount").Int() == 0 })
			openBrowser()
			g.Fails("tab_not_shared", "get", "title", ref)
		}
		button := till.next()
		g.OK("click", refs[len(refs)-1], "--selector", button)
		outcomes[button] = "ok"
	}

	log, counts := g.OK("audit", "--lines", "1000").Where("action", "click"), map[string]int{}
	for button, said := range outcomes {
		counts[said]++
		ran, logged := till.times(button), log.Where("selector", button).At(-1, "outcome").String()
		possible := map[string][]int{
			"ok": {1}, "outcome_unknown": {0, 1}, "browser_disconnected": {0}, "gateway_not_running": {0}, "tab_not_shared": {0}, "timeout": {0},
		}[said]
		if !slices.Contains(possible, ran) || ran > 0 && logged != "ok" && logged != "outcome_unknown" {
			t.Errorf("%s ran %d times; the command said %q, and the log %q", button, ran, said, logged)
		}
	}
	if t.Log(counts); counts["ok"] == len(outcomes) {
		t.Error("no kill met a write")
	}
	g.OK("audit", "verify")
}
