package conformance_test

import (
	"testing"

	. "abg/testbed/driver"
)

const (
	oneThread     = "the stand-in runs the background and all tabs on one thread, which this holds up"
	unfinishedAPI = "in WebKitGTK 2.50, pushState adds no entry to the Navigation API"
	notLoaded     = "the stand-in does not hear of a navigation that gives no web page"
	noneHidden    = "the stand-in's tabs are windows, and none is hidden; testbed/phone has a tab in the background"
)

// notInWebKit names the scenarios that cannot run there though Safari has their commands, and says why.
var notInWebKit = map[string]string{
	"a page nested 5,000 deep":                               "WebKit draws nothing that is nested more than 512 deep",
	"spans that would fill the memory":                       "WebKit itself does not finish laying out this table",
	"a single-page app's history":                            unfinishedAPI,
	"back and forward through a route":                       unfinishedAPI,
	"a list box":                                             "WebKit gives its options no boxes to click, so they are chosen with `select`",
	"a page that patches the built-ins":                      "the stand-in has no isolated world",
	"a click that opens a tab":                               "the stand-in needs the pop-up blocker off",
	"a navigation that fails says so":                        "the stand-in does not hear of a failed load; testbed/phone has one",
	"a PDF, XML and JSON":                                    notLoaded,
	"an address that asks for a sign-in":                     notLoaded,
	"an address that is a download":                          notLoaded,
	"a sandboxed frame that the page wrote":                  "the stand-in cannot put a script in one",
	"a stuck tab holds up no other":                          oneThread,
	"a tab in the background":                                noneHidden,
	"a tab in the background is read, operated and captured": noneHidden,
}

func exceptInWebKit(t *testing.T, name string) {
	if why, excepted := notInWebKit[name]; excepted && Kind() == "safari" {
		t.Skipf("Not run: %s.", why)
	}
}

// safariLacks reports whether Safari is under test, once it is certain that it declares the command unsupported.
// TestEveryOperationRunsOrIsRefusedAsDeclared checks that it is then refused.
func safariLacks(t *testing.T, command string) bool {
	t.Helper()
	if Kind() != "safari" {
		return false
	}
	operations := NewGateway(t).OK("capabilities").At("browsers").Where("browser", "safari").At(0, "operations")
	if operations.Where("name", command).At(0, "reason").Value == nil {
		t.Fatalf("Safari has `%s`, so this has to run there", command)
	}
	t.Logf("Not run: what needs `%s`, which is unsupported_on_safari.", command)
	return true
}

// needs skips, in Safari, what is about a command that it lacks.
func needs(t *testing.T, command string) {
	t.Helper()
	if safariLacks(t, command) {
		t.SkipNow()
	}
}

// paste adds text to a field, for a scenario that is about more than pasting. In Safari, it is inserted instead.
func (p tab) paste(selector, text string) JSON {
	p.t.Helper()
	if Kind() != "safari" {
		return p.ok("paste", "--selector", selector, "--value", text)
	}
	if !p.Eval("document.activeElement.matches(" + Quote(selector) + ")").Bool() {
		p.ok("focus", "--selector", selector)
		p.ok("key", "End", "--modifiers", "ctrl")
	}
	return p.ok("keyboard inserttext", text)
}
