package driver

import (
	"slices"
	"strings"
	"testing"

	"abg/adapters/firefox"
)

// Prompting reports whether the browser is asking for a permission.
func (f *Firefox) Prompting(t testing.TB) bool {
	t.Helper()
	return f.do(t, "prompt", firefox.Params{}).Value != nil
}

// AllowPrompt waits for the permission prompt, allows it, and returns what it said. That closes the popup.
func (f *Firefox) AllowPrompt(t testing.TB) string {
	t.Helper()
	Eventually(t, "the browser asks for a permission", func() bool { return f.Prompting(t) })
	before := f.Granted(t)
	text := f.AnswerPrompt(t, true)
	Eventually(t, "the permission is granted", func() bool {
		return slices.ContainsFunc(f.Granted(t), func(granted string) bool { return !slices.Contains(before, granted) })
	})
	return text
}

// DenyPrompt is AllowPrompt with the other button.
func (f *Firefox) DenyPrompt(t testing.TB) string {
	t.Helper()
	return f.AnswerPrompt(t, false)
}

// AnswerPrompt presses a button of the prompt, and does not wait for what follows.
func (f *Firefox) AnswerPrompt(t testing.TB, allow bool) string {
	t.Helper()
	Eventually(t, "the browser asks for a permission", func() bool { return f.Prompting(t) })
	text := f.do(t, "prompt", firefox.Params{}).String()
	Eventually(t, "the prompt is answered", func() bool { return f.do(t, "answerPrompt", firefox.Params{"allow": allow}).Bool() })
	return text
}

// watchRequests counts the popup's open requests for a permission. Nothing else tells whether a prompt is yet to come.
const watchRequests = `if (window.openRequests === undefined) {
	window.openRequests = 0;
	const request = chrome.permissions.request;
	chrome.permissions.request = (wanted) => (openRequests++, request(wanted).finally(() => openRequests--));
}`

// awaitPrompt reports whether the last press in a watched popup raises a prompt.
func (f *Firefox) awaitPrompt(t testing.TB, popup Page) (prompting bool) {
	t.Helper()
	Eventually(t, "the browser grants the permission or asks", func() bool {
		prompting = f.Prompting(t)
		return prompting || popup.Eval("openRequests").Int() == 0
	})
	return prompting
}

// Granted lists the optional permissions and origins that the extension has.
func (f *Firefox) Granted(t testing.TB) []string {
	t.Helper()
	all, granted := f.do(t, "granted", firefox.Params{"id": firefox.ExtensionID}), []string{}
	for _, permission := range append(all.At("permissions").List(), all.At("origins").List()...) {
		granted = append(granted, permission.String())
	}
	return granted
}

// Withdraw takes back a permission or an origin that Granted lists, as the user does in about:addons.
func (f *Firefox) Withdraw(t testing.TB, granted string) {
	t.Helper()
	params := firefox.Params{"id": firefox.ExtensionID, "permissions": []string{granted}, "origins": []string{}}
	if granted == "<all_urls>" || strings.Contains(granted, "://") {
		params["permissions"], params["origins"] = params["origins"], params["permissions"]
	}
	Contains(t, f.Granted(t), Quote(granted))
	f.do(t, "withdraw", params)
}
