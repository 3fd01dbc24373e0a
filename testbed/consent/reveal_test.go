package consent_test

import (
	"testing"

	. "abg/testbed/driver"
)

func TestACredentialIsGivenOnlyAsTheWindowSaid(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	tab, ref := u.Shared(`<a href="/reset?token=private-link">Reset</a><script>location.hash = "access_token=private-address"</script>`)

	address := u.Abg.Start("get", "url", ref, "--reveal")
	window := u.Approval(t)
	Contains(t, TextOf(window, "body"), "address", "act as you")
	Keep(t, "approval-reveal-address", window)
	AnswerIn(t, window, "#deny")
	address.Result().Fails("approval_denied")
	u.Abg.Fails("invalid_argument", "get", "url", ref, "--reveal", "--frame", "@f1")

	link := []string{"get", "attr", ref, "a", "--name", "href", "--reveal"}
	asked := u.Abg.Start(link...)
	window = u.Approval(t)
	Contains(t, TextOf(window, "body"), "Reset", "attr href")
	Lacks(t, TextOf(window, "body"), "10 minutes")
	Keep(t, "approval-reveal-link", window)
	AnswerIn(t, window, "#allow")
	Equal(t, asked.Result().OK(), `{"value":"/reset?token=private-link"}`)

	asked = u.Abg.Start("get", "url", ref, "--reveal")
	window = u.Approval(t)
	tab.Navigate(u.Site.Page("Next") + "?token=private-next")
	AnswerIn(t, window, "#allow")
	asked.Result().Fails("target_changed")
	Lacks(t, ReadFile(t, u.Abg.Home, "audit.jsonl"), "private-")
}
