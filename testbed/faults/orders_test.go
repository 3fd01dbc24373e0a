package faults_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	. "abg/testbed/driver"
)

// world is a user with one tab, and a model of what that user has consented to.
type world struct {
	*User
	t     *testing.T
	tab   Page
	tills [2]*till
	// at is the till whose origin the tab is on.
	at                     int
	ref                    string
	shared, readOnly, asks bool
	open                   *question
	// allowed is how often each write that was tried must have run.
	allowed map[string]int
}

// question is a write that waits in a window. It is stale once the page that it was asked about has gone.
type question struct {
	button  string
	command *Command
	window  Page
	stale   bool
}

// An event can happen when its condition holds.
type event struct {
	when   bool
	weight int
	happen func()
}

// mustMeet is what a run with the default seed has to come upon, each as an event and the state in which it happens.
var mustMeet = []string{
	"click (not shared)", "click (read-only)", "click (not asking)",
	"allow (asked)", "deny (asked)", "close window (asked)", "caller goes (asked)",
	"leave (asked)", "stop sharing (asked)", "revoke (asked)", "stop worker (asked)", "kill daemon (asked)",
	"reload (asked)", "allow (asked, reloaded)", "flip read-only (asked)", "allow (asked, read-only)",
}

// situation names every obstacle to an open write: a Deny proves nothing if a reload would have stopped the write too.
func (w *world) situation(event string) string {
	state := "shared"
	switch {
	case w.open != nil:
		state = "asked"
		if w.open.stale {
			state += ", reloaded"
		}
		if w.readOnly {
			state += ", read-only"
		}
	case !w.shared:
		state = "not shared"
	case w.readOnly:
		state = "read-only"
	case !w.asks:
		state = "not asking"
	}
	return event + " (" + state + ")"
}

func (w *world) events() map[string]event {
	inPopup := func(selector, done string) {
		w.InPopup(w.tab, func(popup Page) {
			popup.Click(selector)
			WaitUntil(w.t, popup, done)
		})
	}
	end := func() { w.shared = false; w.settle("tab_not_shared") }
	// Either switch keeps approvals from opening, so it is soon flipped back.
	flipWeight := map[bool]int{false: 1, true: 6}
	return map[string]event{
		"share": {!w.shared, 6, func() {
			w.ref, w.shared = w.Share(w.tab), true
			w.readOnly = w.Abg.OK("tabs").At(0, "readOnly").Bool()
		}},
		"stop sharing": {w.shared, 1, func() { inPopup("#stop", `document.querySelector("#share").checkVisibility()`); end() }},
		"revoke":       {w.shared, 1, func() { w.Abg.OK("revoke", w.ref); end() }},
		"leave":        {true, 1, func() { w.at = 1 - w.at; w.tab.Navigate(w.tills[w.at].URL); end() }},
		"reload": {true, 2, func() {
			if w.tab.Navigate(w.tills[w.at].URL); w.open != nil {
				w.open.stale = true
			}
		}},
		"flip read-only": {w.shared, flipWeight[w.readOnly], func() {
			w.readOnly = !w.readOnly
			inPopup(".read-only", "true")
			Eventually(w.t, "the Gateway knows", func() bool { return w.Abg.OK("tabs").At(0, "readOnly").Bool() == w.readOnly })
		}},
		"flip asking":  {true, flipWeight[!w.asks], func() { w.asks = !w.asks; w.Flip(w.tab, "#ask-before-write") }},
		"kill daemon":  {true, 1, func() { w.Abg.Kill(); w.Abg.OK("start"); w.settle("outcome_unknown") }},
		"stop worker":  {w.shared, 1, func() { w.StopWorker(w.t); w.settle("browser_disconnected") }},
		"click":        {w.open == nil, 8, w.click},
		"allow":        {w.open != nil, 3, w.allow},
		"deny":         {w.open != nil, 1, func() { AnswerIn(w.t, w.open.window, "#deny"); w.settle("approval_denied") }},
		"close window": {w.open != nil, 1, func() { w.open.window.Close(); w.settle("approval_denied") }},
		"caller goes":  {w.open != nil, 1, func() { Check(w.t, w.open.command.Process.Kill()); w.settle("no answer") }},
	}
}

func (w *world) click() {
	button := w.tills[0].next()
	w.allowed[button] = 0
	w.open = &question{button: button, command: w.Abg.Start("click", w.ref, "--selector", button)}
	switch {
	case !w.shared:
		w.settle("tab_not_shared")
	case w.readOnly:
		w.settle("permission_required")
	case w.asks:
		w.open.window = w.Approval(w.t)
	default:
		w.settle("ok")
	}
}

func (w *world) allow() {
	AnswerIn(w.t, w.open.window, "#allow")
	switch {
	case w.readOnly:
		w.settle("permission_required")
	case w.open.stale:
		w.settle("target_changed")
	default:
		w.settle("ok")
	}
}

// settle waits for the open write, if there is one, to end as the model says. Any failure would not do: a question that
// is left open by mistake fails too, when its time is up.
func (w *world) settle(want string) {
	if w.open == nil {
		return
	}
	if result := w.open.command.Result(); !strings.HasPrefix(outcome(result), want) {
		w.t.Fatalf("want %s from %v", want, result)
	}
	if want == "ok" {
		w.allowed[w.open.button] = 1
	}
	if w.open.window != nil {
		Eventually(w.t, "its window has closed", w.open.window.Closed)
	}
	w.open = nil
}

func TestNoOrderOfEventsGetsPastConsent(t *testing.T) {
	t.Parallel()
	const steps = 100
	u, random := NewUser(t), Seeded(t)
	w := &world{User: u, t: t, tills: [2]*till{newTill(u.Site, steps), newTill(NewOtherSite(t), steps)}, ref: "t1", asks: true, allowed: map[string]int{}}
	w.tab = u.Open(t, w.tills[0].URL)
	var history []string
	defer func() { t.Log(strings.Join(history, "; ")) }()
	unmet := slices.Clone(mustMeet)
	for range steps {
		events := w.events()
		var possible []string
		for _, name := range slices.Sorted(maps.Keys(events)) {
			weight := events[name].weight
			// By the plain weights, a short run would miss the rare ones.
			if slices.Contains(unmet, w.situation(name)) {
				weight *= 20
			}
			if events[name].when {
				possible = append(possible, slices.Repeat([]string{name}, weight)...)
			}
		}
		name := possible[random.IntN(len(possible))]
		met := w.situation(name)
		history, unmet = append(history, met), slices.DeleteFunc(unmet, func(s string) bool { return s == met })
		events[name].happen()

		if read := u.Abg.Run("read", w.ref); w.shared {
			Contains(t, read.OK(), "Till")
		} else {
			Lacks(t, read.Fails("tab_not_shared"), "Till")
			Equal(t, u.Abg.OK("tabs"), "[]")
		}
		for button, want := range w.allowed {
			if ran := w.tills[0].times(button) + w.tills[1].times(button); ran != want {
				t.Fatalf("%s ran %d times, and was allowed %d", button, ran, want)
			}
		}
	}
	if len(unmet) > 0 && os.Getenv("ABG_TEST_SEED") == "" {
		t.Errorf("the default seed never met %q; it needs more steps or other weights", unmet)
	}
}
