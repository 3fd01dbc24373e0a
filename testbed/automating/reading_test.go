package automating_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	. "abg/testbed/driver"
)

func TestRedactionCoversEveryFormatAndFailsClosed(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	g := u.Abg
	_, ref := u.Shared(`<meta charset="utf-8"><title>Inbox of ada@example.test</title><p>Write to <a href="mailto:first_last@example.test">first_last@example.test</a>,
		call +1 (415) 555-0134 or ０３－１２３４－５６７８.<table><tr><td>4111 1111 1111 1111<td>ORDER-77</table>
		<p>Due 2026-03-14 10:30, total 1234567.89</p><textarea>bob@example.test</textarea>
		<p><b>first</b>@<wbr>example.test, 田中@example.test, <span>4111</span> - <span>1111</span>&#x202f;1111 1111, 030/555-0134</p>` + strings.Repeat("a", 50_000))
	for _, format := range []string{"markdown", "text", "html", "json"} {
		page := g.OK("read", ref, "--format", format, "--redact", "--redact-regex", `ORDER-\d{1,4}|example`)
		Lacks(t, page, "example.test", "first", "555-0134", "５６７８", "4111", "ORDER", "田中")
		Contains(t, page, "[redacted email]", "[redacted phone]", "[redacted card]", "[redacted]", "2026-03-14 10:30", "1234567.89")
	}
	Equal(t, lastRow(g, "read").At("details"), `{"format":"json","redactPatterns":1,"redactTransforms":["redact-personal-data"]}`)
	Equal(t, g.Raw("read", ref, "--selector", "textarea", "--editable-value", "--redact"), "[redacted email]")
	Lacks(t, g.OK("read", ref, "--format", "text", "--redact", "--max-chars", "16").At("text"), "first")
	ambiguous := g.Fails("ambiguous_selector", "read", ref, "--selector", "p", "--redact").At("candidates")
	Contains(t, ambiguous, `"ref":"@e`)
	Lacks(t, []any{ambiguous, g.Fails("ambiguous_selector", "read", ref, "--selector", "td", "--redact")}, "example.test", "4111")
	g.Fails("invalid_argument", "read", ref, "--redact-regex", "(")
	g.OK("plugin", "disable", "redaction")
	g.Fails("plugin_disabled", "read", ref, "--redact")
}

func TestATransformGetsOnlyWhatIsSeenAndMayDecline(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	install(t, u.Abg, "site", `{"domains":["`+u.Site.Origin+`/*"]}`, `abg.registerTransform("site-markdown", (html) => {
		if (html.includes("Throw")) throw new Error("no luck")
		while (html.includes("Loop")) {}
		return html.includes("<article") ? "From " + html : ""
	})`)
	tab, ref := u.Shared(`<article class="post">Seen &lt;b&gt;<span style="opacity: 0">Planted</span><input type="password" value="hunter2hunter2"></article>`)
	page := u.Abg.OK("read", ref)
	Contains(t, page.At("markdown"), `From <html><body><article class="post">Seen &lt;b&gt;`)
	Lacks(t, page, "Planted", "hunter2")
	Equal(t, page.At("plugin"), "site")
	Equal(t, page.At("hiddenOmitted"), 1)
	Contains(t, u.Abg.Raw("read", ref, "--include-hidden"), "From", "Planted")
	Lacks(t, u.Abg.Raw("read", ref, "--generic"), "From")
	for heading, warning := range map[string]string{"Plain": "", "Throw": "no luck", "Loop": "in time"} {
		tab.Eval("document.body.innerHTML = '<h1>" + heading + "</h1>'")
		page := u.Abg.OK("read", ref, "--timeout", "3000")
		Equal(t, page.At("markdown"), "# "+heading)
		Contains(t, page.At("warning"), warning)
		Equal(t, page.At("plugin"), "")
	}
	tab.Eval("document.body.innerHTML = '<h1>Throw</h1>'")
	Contains(t, u.Abg.Run("read", ref, "--raw").Stderr, "no luck")
}

// The pages stand in for the apps, under the apps' own names.
func TestTheBundledCleanUpsDropTheFrame(t *testing.T) {
	t.Parallel()
	content := map[string]string{
		"www.notion.so": `<div class="notion-frame">`, "mail.google.com": `<div role="main">`,
		"app.slack.com": `<div class="p-view_contents--primary">`, "linear.app": `<main>`,
	}
	apps := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><nav>Sidebar</nav>`+content[r.Host]+`<h1>Plan</h1>`)
	}))
	apps.Config.ErrorLog = log.New(io.Discard, "", 0) // The browser's own requests end up here too.
	apps.StartTLS()
	t.Cleanup(apps.Close)
	rules := "--host-resolver-rules=MAP * " + apps.Listener.Addr().String() + ", EXCLUDE 127.0.0.1"
	u := NewUser(t, Options{Flags: []string{rules, "--ignore-certificate-errors", "--no-proxy-server"}})
	for host := range content {
		tab := u.Open(t, "https://"+host+"/page")
		ref := u.Share(tab)
		Equal(t, u.Abg.Raw("read", ref), "# Plan")
		tab.Eval("document.body.append(document.querySelector('h1')), document.querySelector('div, main').remove()")
		Equal(t, u.Abg.Raw("read", ref), "Sidebar\n\n# Plan")
	}
}
