package driver

import (
	"cmp"
	"image"
	"os"
	"testing"
)

// Browser is a browser in the hands of its user. The conformance suite uses nothing else of one.
type Browser interface {
	// Open loads a page in a new tab in front.
	Open(t testing.TB, url string) Page
	// Popup presses the toolbar icon with that tab in front.
	Popup(t testing.TB, tab Page) Page
	// Approval waits for an approval window that it has not returned before.
	Approval(t testing.TB) Page
	// Dashboard presses the popup's link, and returns the tab that opens.
	Dashboard(t testing.TB, tab Page) Page
	// StopWorker stops the extension's worker or background page, as the browser does when it likes.
	StopWorker(t testing.TB)
	// PID is the browser's process id.
	PID() int
}

// Page is a tab, a popup or a window, reached without the product.
type Page interface {
	// Eval returns an expression's value, awaiting a promise.
	Eval(expression string) JSON
	// Click and Type give trusted input.
	Click(selector string)
	Type(text string)
	// Drag presses the mouse at a point of the viewport, and lets go at another.
	Drag(from, to image.Point)
	// Press presses a key such as Tab, Enter or shift+ArrowLeft.
	Press(key string)
	Navigate(url string)
	Screenshot() []byte
	// GoDark has the page prefer the dark colour scheme.
	GoDark()
	// ToFront makes it the active tab.
	ToFront()
	// During returns the same page, reporting to a subtest.
	During(t testing.TB) Page
	Close()
	Closed() bool
}

// Kind is the browser that ABG_TEST_BROWSER names, by default chrome.
func Kind() string { return cmp.Or(os.Getenv("ABG_TEST_BROWSER"), "chrome") }

// HasTrustedInput reports whether that browser lets an extension give input that a page trusts.
func HasTrustedInput() bool { return Kind() == "chrome" }

// Under starts the browser under test, with the extension that `abg setup` writes.
func Under(t testing.TB, g *Gateway, options Options) Browser {
	t.Helper()
	switch kind := cmp.Or(options.Kind, Kind()); kind {
	case "chrome":
		return NewChrome(t, g, options)
	case "firefox":
		return NewFirefox(t, g, options)
	case "safari":
		return NewWebKit(t, g, options)
	default:
		t.Fatalf("the testbed cannot drive %q", kind)
		return nil
	}
}

// Options are the ways in which tests need a browser to differ.
type Options struct {
	// Kind overrides ABG_TEST_BROWSER.
	Kind string
	// Extension is the folder to load, by default the one that `abg setup` writes.
	Extension string
	Profile   string
	Desktop   *Desktop
	// Dense is a display with two device pixels to a CSS pixel.
	Dense bool
	// ScriptInput leaves the browser without trusted input. In Chrome, a second extension puts its own frame in every
	// page, as a password manager does, and so the debugger cannot attach. Firefox never has trusted input.
	ScriptInput bool
	Flags       []string
	Env         []string
	// Language is the browser's own, such as ja.
	Language string
	// Hosts are names that resolve to 127.0.0.1.
	Hosts []string
	// Prefs are Firefox's settings of about:config.
	Prefs map[string]any
}

// WaitUntil waits for an expression to be true in a page.
func WaitUntil(t testing.TB, page Page, expression string) {
	t.Helper()
	Eventually(t, expression, func() bool { return page.Eval("(() => { try { return !!(" + expression + ") } catch {} })()").Bool() })
}

// WaitFor waits for an element to be shown.
func WaitFor(t testing.TB, page Page, selector string) {
	t.Helper()
	// While style sheets are still arriving, one can outweigh the attribute.
	WaitUntil(t, page, query(selector)+".checkVisibility() && !"+query(selector)+".closest('[hidden]')")
}

// openPopup returns the popup once it has heard from the worker.
func openPopup(t testing.TB, browser Browser, tab Page) Page {
	t.Helper()
	popup := browser.Popup(t, tab)
	WaitUntil(t, popup, query("#link-state")+".dataset.state")
	return popup
}

// showingRequest returns an approval window once it says what is asked.
func showingRequest(t testing.TB, window Page) Page {
	t.Helper()
	WaitUntil(t, window, query("#summary")+".textContent")
	return window
}

// pointOn scrolls to an element, and returns where a click would hit it.
func pointOn(t testing.TB, page Page, selector string) image.Point {
	t.Helper()
	WaitFor(t, page, selector)
	var point JSON
	// The popup grows and scrolls as it renders, so the element has to be in the same place twice.
	Eventually(t, selector+" can be hit", func() bool {
		before := point.String()
		point = page.Eval(`(element => {
			element.scrollIntoView({block: "center", behavior: "instant"});
			const box = element.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
			return element.contains(document.elementFromPoint(x, y)) ? [x, y] : null;
		})(` + query(selector) + `)`)
		return point.Value != nil && point.String() == before
	})
	return image.Pt(point.At(0).Int(), point.At(1).Int())
}

// hasLoaded passes over the blank document that a new tab starts with, and that Firefox puts between two pages.
const hasLoaded = `location.href !== "about:blank" && document.readyState === "complete"`

// loaded returns a new tab's page once it has loaded. Before its stylesheet comes, a click is aimed at the wrong place.
func loaded(t testing.TB, page Page) Page {
	t.Helper()
	WaitUntil(t, page, hasLoaded)
	return page
}

// Leave does something that loads another page, and waits for that page.
func Leave(t testing.TB, page Page, act func()) {
	t.Helper()
	page.Eval("window.beingLeft = true")
	act()
	WaitUntil(t, page, "!window.beingLeft && "+hasLoaded)
}

// follow goes to an address as a link does.
func follow(t testing.TB, page Page, url string) {
	t.Helper()
	Leave(t, page, func() { page.Eval("location.href = " + Quote(url)) })
}

// TextOf returns what a person reads in an element.
func TextOf(page Page, selector string) string {
	return page.Eval(query(selector) + ".innerText").String()
}

// Quote makes text a JavaScript string.
func Quote(text string) string {
	list := JSON{[]string{text}}.String()
	return list[1 : len(list)-1]
}

func query(selector string) string { return "document.querySelector(" + Quote(selector) + ")" }
