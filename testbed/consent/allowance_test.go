package consent_test

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/runtime"

	. "abg/testbed/driver"
)

// asks runs a command, and denies it in its window.
func asks(u *User, abg *Gateway, args ...string) {
	command := abg.Start(args...)
	u.Answer("#deny")
	command.Result().Fails("approval_denied")
}

func allowForAWhile(u *User, abg *Gateway, ref string) string {
	hover := abg.Start("hover", ref, "--selector", "#add")
	defer func() { hover.Result().OK() }()
	return u.Answer("#allow-for-a-while")
}

func TestAllowForTenMinutes(t *testing.T) {
	t.Parallel()
	u, elsewhere := NewUser(t), NewOtherSite(t)
	other, otherRef := u.Shared(counter)
	away := elsewhere.Page("Away")
	tab := u.Open(t, away)
	tab.Navigate(u.Site.Page(counter + `<a href="` + away + `?seen=1"><b id=out>Out</b></a> <a id=in href="#in">In</a>
		<form action="` + away + `"><input id=q name=q><button id=search>Search</button></form><label for=search>Go</label>
		<form><input id=r><button formaction="` + away + `">Send</button></form><iframe src="` + away + `"></iframe>`))
	ref := u.Share(tab)
	u.Flip(tab, "#allow-eval")
	shopper, another := u.Abg.With("ABG_AGENT=shopper"), u.Abg.With("ABG_AGENT=another")
	Contains(t, allowForAWhile(u, shopper, ref), "Only for shopper")

	shopper.OK("click", ref, "--selector", "#add")
	shopper.OK("fill", ref, "--selector", "#q", "--value", "Ada")
	shopper.OK("click", ref, "--selector", "#q")
	Equal(t, tab.Eval("[clicks, q.value]"), `[1,"Ada"]`)
	asks(u, another, "click", ref, "--selector", "#add")
	asks(u, shopper, "click", otherRef, "--selector", "#add")
	for _, args := range [][]string{
		{"key", ref, "Enter"}, {"click", ref, "--selector", "#search"}, {"click", ref, "--selector", "#out"}, {"click", ref, "--selector", "iframe"},
		{"click", ref, "--selector", "label"}, {"type", ref, "\t\n"},
		{"navigate", ref, away + "?seen=1"}, {"back", ref}, {"eval", ref, "--script", "clicks++", "--approve"},
		{"batch", batchOf(t, []string{"click", ref, "--selector", "#add"}, []string{"navigate", ref, away})},
		{"batch", batchOf(t, []string{"hover", ref, "--selector", "#add"}, []string{"back", ref})},
	} {
		t.Log(args)
		asks(u, shopper, args...)
	}
	shopper.OK("focus", ref, "--selector", "#r")
	asks(u, shopper, "key", ref, "Enter")
	Equal(t, []int{tab.Eval("clicks").Int(), other.Eval("clicks").Int()}, []int{1, 0})
	shopper.OK("click", ref, "--selector", "#in")
	shopper.OK("back", ref)
	shopper.OK("navigate", ref, u.Site.Page(counter))
	Equal(t, u.Abg.OK("audit").At(-1, "approval", "mode"), "allowance")

	allowForAWhile(u, another, ref)
	shopper.OK("reload", ref)
	u.InPopup(tab, func(popup Page) {
		WaitFor(t, popup, "#shares li:nth-child(2) .end-allowance")
		Contains(t, TextOf(popup, "#shares li:nth-child(2) .allowance"), "shopper", "another")
		Keep(t, "popup", popup)
		popup.Click("#shares li:nth-child(2) .end-allowance")
		WaitUntil(t, popup, `![...document.querySelectorAll(".end-allowance")].some(button => button.checkVisibility())`)
	})
	asks(u, shopper, "click", ref, "--selector", "#add")

	// A worker that starts again cannot tell how long it was stopped.
	allowForAWhile(u, shopper, ref)
	u.StopWorker(t)
	shopper.OK("get", "title", ref)
	asks(u, shopper, "click", ref, "--selector", "#add")
	Equal(t, tab.Eval("clicks"), 0)
}

func TestConsentEndsOnWhicheverClockIsFirst(t *testing.T) {
	t.Parallel()
	u := NewUser(t, Options{Kind: "chrome"})
	tab, ref := u.Shared(counter)
	worker := u.Browser.(*Chrome).Worker(t)
	move := func(clock, minutes string) {
		script := strings.NewReplacer("CLOCK", clock, "MINUTES", minutes).Replace(`{ const now = CLOCK.now.bind(CLOCK); CLOCK.now = () => now() + MINUTES * 60000 }`)
		CDP(t, worker, runtime.Evaluate, runtime.EvaluateParams{Expression: script})
	}
	allowForAWhile(u, u.Abg, ref)
	move("Date", "-60")
	move("performance", "9")
	u.Abg.OK("click", ref, "--selector", "#add")
	move("performance", "1")
	asks(u, u.Abg, "click", ref, "--selector", "#add")

	// While a machine sleeps, only the wall clock runs.
	allowForAWhile(u, u.Abg, ref)
	move("Date", "10")
	click, window := u.Abg.Start("click", ref, "--selector", "#add"), u.Approval(t)
	move("Date", "50")
	AnswerIn(t, window, "#allow")
	click.Result().Fails("approval_timeout")
	Equal(t, tab.Eval("clicks"), 1)
}
