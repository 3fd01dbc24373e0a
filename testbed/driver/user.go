package driver

import (
	"testing"
)

// User is a person at a browser, with an agent's Gateway beside it.
type User struct {
	Browser
	t    testing.TB
	Abg  *Gateway
	Site *Site
}

// NewUser has installed the extension and shared nothing.
func NewUser(t testing.TB, options ...Options) *User {
	t.Helper()
	return NewUserOf(t, NewGateway(t), append(options, Options{})[0])
}

// NewUserOf is NewUser for an installation that exists.
func NewUserOf(t testing.TB, g *Gateway, options Options) *User {
	t.Helper()
	site := NewSite(t)
	u := &User{Under(t, g, options), t, g, site}
	Eventually(t, "the extension is connected", func() bool { return g.OK("status").At("extensionCount").Int() == 1 })
	return u
}

// For returns the same user, reporting to a subtest.
func (u User) For(t testing.TB) *User {
	u.t, u.Abg = t, u.Abg.For(t)
	return &u
}

// Visit opens HTML on the user's site, in a new tab.
func (u *User) Visit(html string) Page {
	u.t.Helper()
	return u.Open(u.t, u.Site.Page(html))
}

// Share presses "Share this tab", allows what the browser asks, and returns the tab's ref once the popup shows it.
func (u *User) Share(tab Page) (ref string) {
	u.t.Helper()
	popup := openPopup(u.t, u, tab)
	defer func() { popup.Close() }()
	WaitUntil(u.t, popup, query("#link-state")+".dataset.state === 'connected'")
	popup.Click("#share")
	u.allowPromptsUntil("the tab is shared", tab, &popup, func() bool { return popup.Eval(query("#stop") + "?.checkVisibility()").Bool() })
	id := popup.Eval("chrome.tabs.query({active: true, currentWindow: true}).then(([tab]) => tab.id)").String()
	row := query(`#shares li[data-tab-id="` + id + `"]`)
	WaitUntil(u.t, popup, `/\bt\d+\b/.test(`+row+`.innerText)`)
	return popup.Eval(`/\bt\d+\b/.exec(` + row + `.innerText)[0]`).String()
}

// allowPromptsUntil waits for the effect of a press in the popup. Answering a prompt closes the popup, so it is opened again.
func (u *User) allowPromptsUntil(what string, tab Page, popup *Page, done func() bool) {
	u.t.Helper()
	Eventually(u.t, what, func() bool {
		if firefox, ok := u.Browser.(*Firefox); ok && firefox.Prompting(u.t) {
			firefox.AllowPrompt(u.t)
			*popup = openPopup(u.t, u, tab)
		}
		return done()
	})
}

// Shared visits HTML and shares it.
func (u *User) Shared(html string) (tab Page, ref string) {
	u.t.Helper()
	tab = u.Visit(html)
	return tab, u.Share(tab)
}

// InPopup opens the popup on a tab for the time of use.
func (u *User) InPopup(tab Page, use func(popup Page)) {
	u.t.Helper()
	popup := openPopup(u.t, u, tab)
	defer popup.Close()
	use(popup)
}

// Flip presses switches in the popup's settings, and allows what the browser asks.
func (u *User) Flip(tab Page, switches ...string) {
	u.t.Helper()
	const stored = "chrome.storage.local.get('profile').then(JSON.stringify)"
	popup := openPopup(u.t, u, tab)
	defer func() { popup.Close() }()
	var showingSettings Page
	for _, selector := range switches {
		if showingSettings != popup {
			popup.Click("#settings-toggle")
			showingSettings = popup
		}
		before := popup.Eval(stored).String()
		popup.Click(selector)
		u.allowPromptsUntil(selector+" is saved", tab, &popup, func() bool { return popup.Eval(stored).String() != before })
	}
}

// Answer presses a button of the next approval window, and returns what the window said.
func (u *User) Answer(button string) (text string) {
	u.t.Helper()
	window := u.Approval(u.t)
	text = TextOf(window, "body")
	AnswerIn(u.t, window, button)
	return text
}

// AnswerIn presses a button of an approval window, which then closes.
func AnswerIn(t testing.TB, window Page, button string) {
	t.Helper()
	WaitFor(t, window, button+":enabled")
	window.Click(button)
	Eventually(t, "the approval window has closed", window.Closed)
}

// Allowed runs a command, allows it, and returns its result.
func (u *User) Allowed(args ...string) Result {
	u.t.Helper()
	command := u.Abg.Start(args...)
	u.Answer("#allow")
	return command.Result()
}
