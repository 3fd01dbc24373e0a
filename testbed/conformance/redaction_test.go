package conformance_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/heapprofiler"

	. "abg/testbed/driver"
)

const (
	dots       = "••••••"
	credential = "q7Zp3kR9xW2mB8vT5nL4"
)

func TestRedaction(t *testing.T) {
	inOneBrowser(t, map[string]scenario{
		"a field that is only about a secret is none": {`<input type=hidden name=mfa_status value=enabled><input aria-label="Password hint" value="Backups">
			<input type=password value="********"><textarea id=t>Backups are enabled. ********</textarea>`, func(t *testing.T, p tab) {
			Equal(t, p.ok("get value", "#t"), `{"value":"Backups are enabled. ********"}`)
			Equal(t, p.raw("get value", "[name=mfa_status]"), "enabled")
		}},

		"a mask is told of, and never written back": {`<input type=password value=enabled><textarea id=t>Backups are enabled.</textarea>
			<textarea id=own>It shows ` + dots + ` and ?token=REDACTED</textarea><p id=note>Note</p>`, func(t *testing.T, p tab) {
			read := p.ok("get value", "#t")
			Equal(t, read, `{"masked":["secret"],"value":"Backups are `+dots+`."}`)
			Contains(t, p.start("get value", "#t", "--raw").Result().Stderr, "masked")
			text := read.At("value").String()
			p.ok("focus", "--selector", "#t")
			for _, write := range [][]string{
				{"fill", "--selector", "#t", "--value", text}, {"fill", "--selector", "#t", "--value", text, "--dry-run"},
				{"replace-editable", "--selector", "#t", "--value", text}, {"type", text}, {"keyboard inserttext", text},
				{"replace", "--selector", "#note", "--html", text},
				{"fill", "--selector", "#t", "--value", "To [redacted email]"},
				{"navigate", p.Site.Origin + "/?q=" + text}, {"navigate", p.Site.Origin + "/?token=REDACTED"},
			} {
				p.fails("masked_text", write[0], write[1:]...)
			}
			if !p.lacks("paste", "--selector", "#t", "--value", text) {
				p.fails("masked_text", "paste", "--selector", "#t", "--value", text)
			}
			p.says("[t.value, note.textContent]", `["Backups are enabled.","Note"]`)

			// A text that has such marks of its own keeps them.
			own := p.ok("get value", "#own")
			Equal(t, own.At("masked"), nil)
			p.fails("masked_text", "fill", "--selector", "#own", "--value", own.At("value").String()+text)
			p.ok("fill", "--selector", "#own", "--value", own.At("value").String()+", REDACTED")
			p.says("own.value", "It shows "+dots+" and ?token=REDACTED, REDACTED")
		}},

		"a secret across elements, and a credential apart from its name": {`<input type=password value="my*pass_word[1]" hidden>
			<p>API_KEY:
				<code id=key>` + credential + `</code></p><dl><dt>Token:<dd><button>` + credential + `</button></dl><p>my*pass_<b>word[1]</b></p>
			<p><span>4111</span>
				<span>1111</span>
				<span>1111</span>
				<span>1111</span></p><input name=api_key readonly value=` + credential + `><input name=order value=A1b2C3d4E5f6G7>`,
			func(t *testing.T, p tab) {
				for _, read := range [][]string{
					{"read"}, {"read", "--format", "html"}, {"read", "--format", "json"}, {"snapshot"}, {"get text", "#key"}, {"get html", "#key"},
					{"get value", "[name=api_key]"}, {"hover", "--selector", "button"},
				} {
					result := p.ok(read[0], read[1:]...)
					Lacks(t, result, credential, "my*pass", "word[1]", "4111")
					Contains(t, result, dots)
				}
				Equal(t, p.raw("get value", "[name=order]"), "A1b2C3d4E5f6G7")
				p.Eval(`document.body.replaceChildren(key.parentNode)`)
				Equal(t, p.ok("screenshot").At("masked"), `["credential"]`)
			}},

		"a card in any language": {`<form><label>Betrag <input id=sum value=120></label><label>Kartennummer <input id=number value="4111 1111 1111 1111"></label>
			<label>Gültig bis <input id=until value="12/29"></label><label>Prüfziffer <input id=code value=737></label></form>
			<form><input value=5555><input value=5555><input value=5555><input id=last value=4444><input id=other value=862></form>
			<form><input id=search><input id=count value=250></form><p>Bezahlt mit 3782 822463 10005</p>`, func(t *testing.T, p tab) {
			Equal(t, p.ok("get value", "#number"), `{"masked":["card"],"value":"1111"}`)
			p.fails("secret_field", "get value", "#code")
			p.fails("secret_field", "get value", "#other")
			all := p.raw("read") + p.raw("read", "--format", "html") + p.raw("snapshot", "--compact")
			Lacks(t, all, "4111", "737", "5555", "862", "822463")
			Contains(t, all, "120", "12/29", "4444", "250", dots+"0005")
			p.fails("masked_text", "fill", "--selector", "#number", "--value", "1111")

			p.ok("fill", "--selector", "#search", "--value", "4242424242424242")
			Equal(t, p.raw("get value", "#search"), "4242")
			p.ok("fill", "--selector", "#search", "--value", "invoice 17")
			Equal(t, p.raw("get value", "#search"), "invoice 17")
		}},

		"credentials in addresses, attributes and hidden fields": {`<meta name="csrf-token" content="` + credential + `">
			<a id=reset href="?token=` + credential + `&state=open" data-token="` + credential + `">Reset</a>
			<input type=hidden name=csrf_token value="short1"><textarea id=draft>See /in?api_key=` + credential + `</textarea>
			<script>config = {csrfToken: "` + credential + `"}; location.hash = "access_token=` + credential + `"</script>`, func(t *testing.T, p tab) {
			for _, read := range [][]string{
				{"read"}, {"read", "--format", "html"}, {"read", "--format", "json"}, {"snapshot"}, {"describe"}, {"get url"}, {"get html", "html"},
				{"find role", "link"}, {"get value", "#draft"}, {"validate editable", "--selector", "#draft"}, {"annotate", "--selector", "#reset", "--comment", "Here"},
			} {
				Lacks(t, p.ok(read[0], read[1:]...), credential, "short1")
			}
			Lacks(t, p.Abg.OK("inspect").String()+ReadFile(t, p.Abg.Home, "audit.jsonl"), credential)
			listed := p.Abg.OK("tabs").Where("ref", p.ref).At(0)
			Contains(t, listed.At("url"), "#access_token=REDACTED")
			Equal(t, listed.At("masked"), `["credential"]`)
			Equal(t, p.ok("get attr", "#reset", "--name", "href"), `{"masked":["credential"],"value":"?token=REDACTED&state=open"}`)
			Equal(t, p.raw("get value", "[name=csrf_token]"), dots)
			Equal(t, p.ok("get text", "#reset"), `{"value":"Reset"}`)

			// Nothing tells a right guess from a wrong one.
			for _, guess := range []string{`[href*="token=q7"]`, `[value^="short"]`, `[content^="q7"]`, `[data-token$="L4"]`} {
				Equal(t, p.ok("get count", guess).At("value"), 0)
			}
			p.neverComes("--url", "*token=q7*")
			p.neverComes("--fn", `querySelector("[name=csrf_token]").value === "short1"`)

			Contains(t, p.raw("get url", "--reveal"), credential)
			Equal(t, p.ok("get value", "[name=csrf_token]", "--reveal"), `{"value":"short1"}`)
			Equal(t, p.raw("get value", "#draft", "--reveal"), "See /in?api_key="+credential)
			clicked := p.ok("click", "--selector", `a[href$="state=open"]`)
			Contains(t, clicked.At("url"), "token=REDACTED&state=open")
			p.says("location.search", "?token="+credential+"&state=open")
		}},

		"--reveal gives no password": {`<input id=key type=password value="hunter2!"><a href="/?next=hunter2!">Next</a>`, func(t *testing.T, p tab) {
			p.fails("secret_field", "get value", "#key", "--reveal")
			Lacks(t, p.raw("get html", "body", "--reveal"), "hunter2")
		}},

		"cleaning HTML leaves a form's request as it is": {`<p id=here></p><p id=kept></p>`, func(t *testing.T, p tab) {
			got := make(chan string, 1)
			login := p.Site.Handler(func(_ http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				got <- r.Method + " " + r.URL.RawQuery + " " + string(body)
			})
			for _, html := range []string{
				`<form action="` + NewOtherSite(t).Origin + `"></form>`, `<form><button formaction="javascript:ran = 1"></button></form>`,
				`<form onsubmit="return false"><input name=pw></form>`, `<form><button onclick="return false"></button></form>`,
				`<form><x-field name=pw></x-field></form>`,
			} {
				p.fails("invalid_argument", "replace", "--selector", "#kept", "--html", html)
			}
			p.ok("replace", "--selector", "#here", "--html",
				`<form id=login method=post action="`+login+`"><input name=pw type=password><input name=title value=a><button>Go</button></form><input form=login name=action value=b>`)
			p.ok("fill", "--selector", "[name=pw]", "--value", "secret-99")
			p.ok("click", "--selector", "button")
			Equal(t, <-got, "POST  pw=secret-99&title=a&action=b")
		}},

		"a download that is named after the password": {`<input id=key type=password value='ab:Cd/ef?gh'>
			<button onclick="Object.assign(document.createElement('a'), {href: 'data:,x', download: 'of ' + key.value + '.txt'}).click()">Save</button>`,
			func(t *testing.T, p tab) {
				if p.lacks("download") {
					return
				}
				p.ok("click", "--selector", "button")
				saved := p.ok("download", "--wait")
				Equal(t, saved.At("downloads", 0, "filename"), dots+".txt")
				Equal(t, saved.At("masked"), `["secret"]`)
				Lacks(t, saved, "ab_", "Cd", "_gh")
			}},

		"password fields that the page has dropped are collected": {`<input type=password value=hunter2>`, func(t *testing.T, p tab) {
			page, canCollect := p.Page.(*ChromePage)
			if !canCollect {
				t.Skip("Not run: only Chrome collects its garbage on request.")
			}
			p.ok("get title")
			p.Eval(`dropped = Array.from({length: 50}, (_, i) => new WeakRef(document.body.appendChild(Object.assign(document.createElement("input"), {type: "password", value: "secret-" + i})))), 0`)
			p.ok("snapshot")
			p.Eval(`dropped.forEach(field => field.deref().remove())`)
			Eventually(t, "they are collected", func() bool {
				CDP(t, page.Session, heapprofiler.CollectGarbage, cdp.Empty{})
				return p.Eval("dropped.filter(field => field.deref()).length").Int() == 0
			})
			p.Eval(`document.body.append("It was secret-17")`)
			Contains(t, p.raw("get text", "body"), "It was "+dots)
		}},

		"invisible punctuation": {`<p>Balance <span style="color: transparent">-</span>120<span style="opacity: 0">.</span>00</p>`, func(t *testing.T, p tab) {
			Contains(t, p.raw("snapshot", "--compact"), "Balance 12000")
		}},
	})
}
