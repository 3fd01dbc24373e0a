package consent_test

import (
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "abg/testbed/driver"
)

const (
	ownHost  = "http://127.0.0.1/*"
	allSites = "<all_urls>"
)

type scenario struct {
	name string
	run  func(t *testing.T, u *User)
}

// inOneFirefox runs scenarios in turn. Each starts with no share and no site's permission, since its tabs close after it.
func inOneFirefox(t *testing.T, scenarios ...scenario) {
	user := NewUser(t, Options{Kind: "firefox"})
	for _, each := range scenarios {
		t.Run(each.name, func(t *testing.T) {
			u := user.For(t)
			awaitGivenBack(t, u, ownHost)
			each.run(t, u)
		})
	}
}

func awaitGivenBack(t *testing.T, u *User, permission string) {
	t.Helper()
	Eventually(t, permission+" is given back", func() bool { return !slices.Contains(u.Firefox().Granted(t), permission) })
}

// awaitShares returns the newest one's ref.
func awaitShares(t *testing.T, u *User, count int) (ref string) {
	t.Helper()
	Eventually(t, strconv.Itoa(count)+" tabs are shared", func() bool { return len(u.Abg.OK("tabs").List()) == count })
	return u.Abg.OK("tabs").At(-1, "ref").String()
}

func awaitOutput(t *testing.T, u *User, part string, args ...string) (output string) {
	t.Helper()
	Eventually(t, args[0]+" gives "+part, func() bool {
		output = u.Abg.OK(args...).String()
		return strings.Contains(output, part)
	})
	return output
}

// pressUnanswered presses controls of the popup, the last of which raises the browser's prompt.
func pressUnanswered(t *testing.T, u *User, tab Page, controls ...string) {
	t.Helper()
	popup := u.Popup(t, tab)
	for _, control := range controls {
		popup.Click(control)
	}
	Eventually(t, "the browser asks", func() bool { return u.Firefox().Prompting(t) })
}

func allowSite(t *testing.T, u *User, tab Page) {
	t.Helper()
	pressUnanswered(t, u, tab, ".barred:not([hidden]) .allow-site")
	u.Firefox().AllowPrompt(t)
}

// chatter has a page log and fetch a word.
func chatter(tab Page, word string) {
	tab.Eval(`console.log("` + word + `"); fetch("/` + word + `").then(response => response.text())`)
}

func isBarred(t *testing.T, u *User, ref string) {
	t.Helper()
	for _, command := range [][]string{
		{"read", ref}, {"snapshot", ref}, {"screenshot", ref}, {"console", ref}, {"network", ref}, {"frames", ref},
		{"state", ref, "--kind", "cookies"}, {"click", ref, "--selector", "#add"}, {"reload", ref},
	} {
		Contains(t, u.Abg.Fails("permission_required", command...).At("hint"), "Allow this site")
	}
}

func TestFirefoxSitePermissions(t *testing.T) {
	t.Parallel()
	inOneFirefox(t,
		scenario{"a refused prompt", refusedPrompt},
		scenario{"a withdrawn permission", withdrawnPermission},
		scenario{"the shortcut, and the last share of a host", shortcutAndLastShare},
		scenario{"a prompt that outlasts its share", promptOutlastsShare},
		scenario{"other tabs of the host", otherTabsOfTheHost},
		scenario{"a suspended background page", suspendedBackground},
	)
}

func refusedPrompt(t *testing.T, u *User) {
	tab := u.Visit(counter)
	pressUnanswered(t, u, tab, "#share")
	ref := awaitShares(t, u, 1)
	u.Abg.Fails("permission_required", "read", ref)
	Contains(t, u.Firefox().DenyPrompt(t), "127.0.0.1")
	chatter(tab, "while-barred")
	isBarred(t, u, ref)
	u.InPopup(tab, func(popup Page) {
		WaitFor(t, popup, ".allow-site")
		Keep(t, "firefox-popup-barred", popup)
	})

	allowSite(t, u, tab)
	Equal(t, u.Abg.Raw("get", "title", ref), "Counter")
	Lacks(t, u.Abg.OK("console", ref), "while-barred")
	chatter(tab, "once-allowed")
	Lacks(t, awaitOutput(t, u, "once-allowed", "console", ref)+awaitOutput(t, u, "once-allowed", "network", ref), "while-barred")
}

func withdrawnPermission(t *testing.T, u *User) {
	tab, ref := u.Shared(counter)
	waiting := u.Abg.Start("wait", ref, "--selector", "#late", "--timeout", "60000")
	asking := u.Abg.Start("click", ref, "--selector", "#add")
	window := u.Approval(t)

	u.Firefox().Withdraw(t, ownHost)
	waiting.Result().Fails("permission_required")
	asking.Result().Fails("permission_required")
	Eventually(t, "the approval is withdrawn", window.Closed)
	chatter(tab, "while-barred")
	tab.Eval(`document.title = "while-barred"; history.pushState(0, "", "/while-barred")`)
	u.InPopup(tab, func(popup Page) {
		WaitUntil(t, popup, `document.querySelector("#shares .title").innerText === "while-barred"`)
	})
	isBarred(t, u, ref)
	Lacks(t, u.Abg.OK("tabs"), "while-barred")
	Equal(t, tab.Eval("clicks"), 0)

	tab.Navigate(u.Site.Page("<title>Next</title>"))
	u.Abg.Fails("permission_required", "read", ref)
	allowSite(t, u, tab)
	Equal(t, u.Abg.Raw("get", "title", ref), "Next")
	awaitOutput(t, u, "Next", "tabs")
	Lacks(t, u.Abg.OK("console", ref).String()+u.Abg.OK("network", ref).String(), "while-barred")
}

func shortcutAndLastShare(t *testing.T, u *User) {
	first := u.Visit(counter)
	u.Firefox().PressShortcut(t, first)
	u.Firefox().OpenedPopup(t).Click(".allow-site")
	Contains(t, u.Firefox().AllowPrompt(t), "127.0.0.1")
	Equal(t, u.Abg.Raw("get", "title", awaitShares(t, u, 1)), "Counter")
	second := u.Open(t, NewSite(t).Page(counter))
	u.Firefox().PressShortcut(t, second)
	ref := awaitShares(t, u, 2)

	u.Firefox().PressShortcut(t, first)
	Equal(t, awaitShares(t, u, 1), ref)
	second.Navigate(second.Eval("location.href").String())
	Equal(t, u.Abg.Raw("get", "title", ref), "Counter")
	Contains(t, u.Firefox().Granted(t), ownHost)
	u.Abg.OK("revoke", ref)
	awaitGivenBack(t, u, ownHost)
}

func promptOutlastsShare(t *testing.T, u *User) {
	tab := u.Visit(counter)
	witness := u.Dashboard(t, tab)
	defer witness.Close()
	witness.Eval("chrome.permissions.onAdded.addListener(() => window.added = true)")
	pressUnanswered(t, u, tab, "#share")
	ref := awaitShares(t, u, 1)
	u.Abg.OK("revoke", ref)
	u.Firefox().AnswerPrompt(t, true)
	WaitUntil(t, witness, "added")
	awaitGivenBack(t, u, ownHost)
}

func otherTabsOfTheHost(t *testing.T, u *User) {
	download := func(site *Site, name string) string {
		return `<a href="` + site.Handler(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", "attachment; filename="+name+".bin")
			_, _ = io.WriteString(w, name)
		}) + `">Save</a><script>console.log("` + name + `"); logAtFirst = console.log</script>`
	}
	tab, ref := u.Shared(download(u.Site, "shared"))
	u.Abg.OK("console", ref)
	for _, site := range []*Site{u.Site, NewSite(t)} {
		other := u.Open(t, site.Page(download(site, "private")))
		// The hooks were there before the page's script, and have gone.
		WaitUntil(t, other, `console.log !== logAtFirst && console.log.name === "log" && confirm.name === "confirm"`)
		chatter(other, "private")
		other.Click("a")
		u.Abg.Fails("tab_not_shared", "read", tabID(u, other))
	}
	u.InPopup(tab, func(popup Page) {
		Eventually(t, "both files are saved", func() bool { return len(popup.Eval("chrome.downloads.search({state: 'complete'})").List()) == 2 })
	})
	Equal(t, len(u.Abg.OK("tabs").List()), 1)

	chatter(tab, "shared")
	tab.Click("a")
	for _, command := range []string{"console", "network", "download"} {
		Lacks(t, awaitOutput(t, u, "shared", command, ref), "private")
	}
}

func suspendedBackground(t *testing.T, u *User) {
	tab, ref := u.Shared(counter)
	u.StopWorker(t)
	Equal(t, u.Abg.Raw("get", "title", ref), "Counter")
	u.Abg.OK("console", ref)
	chatter(tab, "awake")
	awaitOutput(t, u, "awake", "console", ref)
	awaitOutput(t, u, "awake", "network", ref)
	Contains(t, u.Firefox().Granted(t), ownHost)
}

func TestFirefoxSwitches(t *testing.T) {
	t.Parallel()
	inOneFirefox(t,
		scenario{"screenshots", screenshotsSwitch},
		scenario{"eval", evalSwitch},
		scenario{"a refused prompt is not answered by the next", refusalStands},
		scenario{"the dashboard", dashboardListsShares},
	)
}

func screenshotsSwitch(t *testing.T, u *User) {
	const green = `<title>Green</title><body style="background: #00ff00">`
	tab, ref := u.Shared(green)
	shows := func() { Equal(t, u.Abg.Screenshot(ref).Colour(50, 50), "#00ff00") }
	refused := func() {
		Contains(t, u.Abg.Fails("permission_required", "screenshot", ref).At("hint"), "Screenshots of every shared tab")
	}
	shows()
	other := u.Open(t, NewOtherSite(t).Page(`<title>Red</title><body style="background: #ff0000">`))
	refused()
	tab.ToFront()
	tab.Navigate(u.Site.Page(green))
	refused()

	u.Flip(tab, "#screenshots")
	tab.Navigate(u.Site.Page(green))
	shows()
	other.ToFront()
	shows()
	Equal(t, len(u.Abg.OK("tabs").List()), 1)
	u.InPopup(tab, func(popup Page) {
		Keep(t, "firefox-popup-shared", popup)
		popup.Click("#settings-toggle")
		WaitFor(t, popup, "#screenshots:checked")
		Keep(t, "firefox-popup-settings", popup)
	})
	later := u.Share(other)

	u.Flip(tab, "#screenshots")
	awaitGivenBack(t, u, allSites)
	tab.Navigate(u.Site.Page(green))
	refused()
	Equal(t, u.Abg.Raw("get", "title", ref), "Green")
	// Firefox grants no site by itself while it has granted all, so a share from that time has to ask now.
	u.Abg.Fails("permission_required", "get", "title", later)
	allowSite(t, u, other)
	Equal(t, u.Abg.Raw("get", "title", later), "Red")
}

func evalSwitch(t *testing.T, u *User) {
	tab := u.Open(t, u.Site.Page("<title>Strict</title>", "Content-Security-Policy", "default-src 'none'; require-trusted-types-for 'script'"))
	ref := u.Share(tab)
	eval := []string{"eval", ref, "--script", "return document.title += '!'"}
	u.Flip(tab, "#auto-mode")
	u.Abg.Fails("eval_disabled", eval...)
	pressUnanswered(t, u, tab, "#settings-toggle", "#allow-eval")
	u.Firefox().DenyPrompt(t)
	Contains(t, u.Abg.Fails("permission_required", eval...).At("hint"), "Allow JavaScript eval")

	u.Flip(tab, "#allow-eval")
	Equal(t, u.Abg.Raw(eval...), "Strict!")
	u.Flip(tab, "#allow-eval")
	u.Abg.Fails("eval_disabled", eval...)
	awaitGivenBack(t, u, "userScripts")
}

func refusalStands(t *testing.T, u *User) {
	tab, ref := u.Shared(checkout(NewOtherSite(t).Page(payment)))
	u.Visit("<title>Private</title>")
	for _, controls := range [][]string{{".frame-origin"}, {"#settings-toggle", "#all-tabs"}} {
		pressUnanswered(t, u, tab, controls...)
		u.Firefox().DenyPrompt(t)
	}
	u.Flip(tab, "#screenshots")
	Equal(t, u.Abg.OK("frames", ref).At("frames", 0, "accessible"), false)
	Lacks(t, u.Abg.OK("tabs"), "Private")
	u.Flip(tab, "#screenshots")
	awaitGivenBack(t, u, allSites)
}

func dashboardListsShares(t *testing.T, u *User) {
	tab, ref := u.Shared(counter)
	dashboard := u.Dashboard(t, tab)
	defer dashboard.Close()
	WaitUntil(t, dashboard, `document.querySelector("#browser-list").innerText.includes("Counter")`)
	Contains(t, strings.ToLower(TextOf(dashboard, "#browser-list")), "firefox", ref)
	Keep(t, "firefox-dashboard", dashboard)
	u.Abg.OK("revoke", ref)
	WaitUntil(t, dashboard, `!document.querySelector("#browser-list").innerText.includes("Counter")`)
}

func TestFirefoxAndChromeWithEqualTabIDs(t *testing.T) {
	t.Parallel()
	chrome := NewUser(t, Options{Kind: "chrome"})
	firefox := chrome.For(t)
	firefox.Browser = Under(t, chrome.Abg, Options{Kind: "firefox"})
	inChrome, chromeRef := chrome.Shared("<title>Chrome</title>" + counter)
	id := chrome.Abg.OK("tabs").At(0, "tabId")
	firefox.Firefox().NumberTabsFrom(t, id.Int())
	inFirefox, firefoxRef := firefox.Shared("<title>Firefox</title>" + counter)
	abg := chrome.Abg
	Equal(t, len(abg.OK("tabs").Where("tabId", id.String()).List()), 2)

	Contains(t, abg.Fails("ambiguous_tab", "read", id.String()).At("candidates"), chromeRef, firefoxRef)
	abg.Fails("ambiguous_tab", "click", id.String(), "--selector", "#add")
	abg.Fails("ambiguous_tab", "revoke", id.String())
	Equal(t, []string{abg.Raw("get", "title", chromeRef), abg.Raw("get", "title", firefoxRef)}, []string{"Chrome", "Firefox"})
	clicks := func() []JSON { return []JSON{inChrome.Eval("clicks"), inFirefox.Eval("clicks")} }
	firefox.Allowed("click", firefoxRef, "--selector", "#add").OK()
	Equal(t, clicks(), "[0,1]")
	chrome.Allowed("click", chromeRef, "--selector", "#add").OK()
	Equal(t, clicks(), "[1,1]")

	inChrome.Close()
	Equal(t, awaitShares(t, chrome, 1), firefoxRef)
	abg.Fails("tab_not_shared", "read", chromeRef)
	Equal(t, abg.Raw("get", "title", id.String()), "Firefox")
}
