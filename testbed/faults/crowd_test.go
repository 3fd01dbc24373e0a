package faults_test

import (
	"sync"
	"testing"

	. "abg/testbed/driver"
)

func TestSixteenCallersOverFiftyTabs(t *testing.T) {
	const callers, tabs, writes = 16, 50, 160
	g, random := NewGateway(t), Seeded(t)
	till := newTill(NewSite(t), writes)
	refs := []string{g.Raw("launch", till.URL, "--headless", "--timeout", "60000")}
	for len(refs) < tabs {
		refs = append(refs, g.OK("sandbox", refs[0], "tab-create", till.URL, "--timeout", "60000").At("ref").String())
	}
	type write struct{ ref, button string }
	var all []write
	waiting := make(chan write, writes)
	for i := range writes {
		// Every tab gets one, and a few get many at once.
		all = append(all, write{refs[map[bool]int{true: i, false: random.IntN(1 + i%tabs)}[i < tabs]], till.next()})
		waiting <- all[i]
	}
	close(waiting)
	var running sync.WaitGroup
	for range callers {
		running.Go(func() {
			for w := range waiting {
				if result := g.Run("click", w.ref, "--selector", w.button, "--timeout", "60000"); result.Exit != 0 {
					t.Errorf("%v", result)
				}
			}
		})
	}
	running.Wait()
	log := g.OK("audit", "--lines", "1000").Where("action", "click")
	for _, w := range all {
		rows := log.Where("selector", w.button)
		Equal(t, []any{w.button, till.times(w.button), len(rows.List()), rows.At(0, "ref"), rows.At(0, "outcome")}, []any{w.button, 1, 1, w.ref, "ok"})
	}
	g.OK("audit", "verify")
}
