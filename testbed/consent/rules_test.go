package consent_test

import (
	"strings"
	"testing"

	. "abg/testbed/driver"
)

func typeRules(t *testing.T, popup Page, rules string) {
	t.Helper()
	popup.Click("#rules-text")
	popup.Eval("document.querySelector('#rules-text').select()")
	for line := range strings.SplitSeq(rules, "\n") {
		popup.Type(line)
		popup.Press("Enter")
	}
	popup.Click("#rules-check")
}

func openRules(t *testing.T, u *User, tab Page) Page {
	popup := u.Popup(t, tab)
	popup.Click("#rules-toggle")
	return popup
}

func TestADomainRuleThatIsInvalidOrTooWideIsRefusedWithTheReason(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	popup := openRules(t, u, u.Visit("Home"))
	for rule, reason := range map[string]string{
		"*.github.io": "too wide", "/(/": "regular expression", "<b>x<b>": "not a host", "file://a.test": "only http", "a.test/inbox": "path",
	} {
		typeRules(t, popup, "fine.test\n"+rule)
		Contains(t, TextOf(popup, "#rules-error"), rule, reason)
		Equal(t, popup.Eval("document.querySelector('#rules-use').checkVisibility()"), false)
	}
	Keep(t, "popup-rule-refused", popup)
}

func TestDomainRulesShareWhatTheirPreviewShowed(t *testing.T) {
	nearMisses := []string{"evil-example.test", "example.test", "app.example.test.evil.test"}
	u := NewPromptedUser(t, Options{Hosts: append([]string{"app.example.test", "mail.example.test", "later.example.test"}, nearMisses...)})
	on := func(host string) string {
		return strings.Replace(u.Site.Page("<title>"+host+"</title>"), "127.0.0.1", host, 1)
	}
	for _, host := range nearMisses {
		u.Open(t, on(host))
	}
	app := u.Open(t, on("app.example.test"))
	shared := func(want string) {
		t.Helper()
		Eventually(t, "the shared tabs are "+want, func() bool {
			var seen []string
			for _, tab := range u.Abg.OK("tabs").List() {
				seen = append(seen, tab.At("title").String()+":"+tab.At("accessMode").String())
			}
			return strings.Join(seen, " ") == want
		})
	}

	popup := openRules(t, u, app)
	typeRules(t, popup, strings.Replace(u.Site.Origin, "127.0.0.1", "*.Example.test", 1))
	WaitFor(t, popup, "#rules-tabs li")
	Equal(t, popup.Eval("[...document.querySelectorAll('#rules-tabs li')].map(item => new URL(item.textContent).hostname)"), `["app.example.test"]`)
	Keep(t, "popup-rules", popup)
	shared("")
	popup.Click("#rules-use")
	u.AllowPrompt(func() bool { return len(u.Abg.OK("tabs").List()) > 0 })
	popup.Close()
	shared("app.example.test:domain")

	ref := u.Abg.OK("tabs").At(0, "ref").String()
	u.Abg.Fails("sandbox_only", "sandbox", ref, "tab-close")
	app.Navigate(on("mail.example.test"))
	Equal(t, u.Abg.Raw("get", "title", ref), "mail.example.test")
	app.Navigate(on("evil-example.test"))
	Equal(t, u.Abg.Fails("tab_not_shared", "read", ref).At("reason"), "origin_changed")
	later := u.Open(t, on("later.example.test"))
	shared("later.example.test:domain")

	ref = u.Abg.OK("tabs").At(0, "ref").String()
	popup = openRules(t, u, later)
	popup.Click("#rules-stop")
	shared("")
	Equal(t, u.Abg.Fails("tab_not_shared", "read", ref).At("reason"), "rules_off")
	Eventually(t, "the permission is given back", func() bool {
		return !popup.Eval(`chrome.permissions.contains({origins: ["<all_urls>"]})`).Bool()
	})
}
