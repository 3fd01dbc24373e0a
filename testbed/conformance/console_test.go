package conformance_test

import (
	"net/http"
	"testing"

	. "abg/testbed/driver"
)

// heard waits until a list of a command's has an item with that value, and returns the whole answer.
func (p tab) heard(command, list, key, value string) (answer JSON) {
	p.t.Helper()
	Eventually(p.t, "`"+command+"` has "+value, func() bool {
		answer = p.ok(command, "--max-chars", "0")
		return answer.At(list).Where(key, value).List() != nil
	})
	return answer
}

func valuesOf(list JSON, key string) (values []string) {
	for _, item := range list.List() {
		values = append(values, item.At(key).String())
	}
	return values
}

func TestConsole(t *testing.T) {
	needs(t, "console")
	inOneBrowser(t, map[string]scenario{
		"what the user did before the first command is there, and nothing from before the share": {`<script>console.log("before the share")</script>
			<button onclick="console.debug('d'); console.log('%s costs %d', 'tea', 3, {a: [1]}); console.info('i'); console.warn('w'); console.error('e'); null.x">Go</button>`,
			func(t *testing.T, p tab) {
				p.Click("button")
				p.Eval("Promise.reject(new Error('unkept')); 0")
				Eventually(t, "the errors are there", func() bool { return len(p.ok("console", "--level", "error").At("messages").List()) == 3 })
				all := p.ok("console").At("messages")
				Equal(t, valuesOf(all, "level"), []string{"debug", "log", "info", "warn", "error", "error", "error"})
				Contains(t, all.At(1, "text"), "tea costs 3", "a:")
				Contains(t, all.At(5, "text"), "TypeError", "null")
				Equal(t, all.At(5, "uncaught"), true)
				Contains(t, all.At(6, "text"), "unkept")
				Contains(t, all.At(0, "time"), "T")
				Equal(t, valuesOf(p.ok("console", "--level", "warning,info").At("messages"), "text"), []string{"i", "w"})
				Equal(t, p.ok("console", "--limit", "1").At("messages"), JSON{Value: []any{all.At(6).Value}})
				Equal(t, p.Abg.Run("console", p.ref, "--level", "loud").Exit, 2)
			}},

		"it outlasts a reload and a Gateway, and goes with the share": {`<script>console.log("loaded")</script>`, func(t *testing.T, p tab) {
			p.Eval("console.log('first')")
			p.ok("reload")
			p.Abg.OK("stop")
			Equal(t, valuesOf(p.heard("console", "messages", "text", "loaded").At("messages"), "text"), []string{"first", "loaded"})
			p.ok("revoke")
			p.fails("tab_not_shared", "console")
			p.Eval("console.log('unshared')")
			p.ref = p.Share(p.Page)
			p.Eval("console.log('again')")
			Equal(t, valuesOf(p.heard("console", "messages", "text", "again").At("messages"), "text"), []string{"again"})
		}},

		"a password that is logged as it is typed, and tokens": {`<input type="password" oninput="console.log('now', this.value)">`, func(t *testing.T, p tab) {
			p.Click("input")
			for _, key := range "Zq9xWv7k" {
				p.Type(string(key))
			}
			p.Eval(`console.log({accessToken: "t0k3n-one", user: "kept"}, "Bearer t0k3n-two-two", "https://a.test/?api_key=t0k3n3&page=2"); console.log("token:", "t0k3n-four"); console.log("Authorization: Basic t0k3nFive=");
				console.log({body: JSON.stringify({access_token: "t0k3n6"})}); console.log("the token has expired"); console.log("end")`)
			all := p.heard("console", "messages", "text", "end")
			Lacks(t, all, "now Z", "t0k3n")
			Contains(t, all, "now", "kept", "the token has expired", "page=2")
		}},

		"a closed frame's console and requests stay closed": {``, func(t *testing.T, p tab) {
			own := p.Site.Page(`<script>console.log(location.search || "own frame")</script>`)
			for _, site := range []*Site{NewSite(t), NewOtherSite(t)} {
				site.HandleFunc("/private-api", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) })
				frame := site.Page(`<iframe src="` + own + `?private"></iframe><script>console.log("private words"); fetch("/private-api").then(() => parent.postMessage(0, "*")); private.error</script>`)
				p.Eval(`new Promise(done => { onmessage = done; document.body.append(Object.assign(document.createElement("iframe"), {src: ` + Quote(frame) + `})) }).then(() => 0)`)
			}
			p.Eval(`document.body.append(Object.assign(document.createElement("iframe"), {src: ` + Quote(own) + `}))`)
			Lacks(t, p.heard("console", "messages", "text", "own frame"), "private")
			Lacks(t, p.ok("network"), "private")
		}},

		"logging another origin's window does not break the page": {`<iframe sandbox></iframe>`, func(_ *testing.T, p tab) {
			p.ok("console")
			p.says(`console.log("from", frames[0], () => {}); console.log("end"); "went on"`, "went on")
			p.heard("console", "messages", "text", "end")
		}},

		"a flood keeps its newest thousand lines": {`<title>Flood</title><button onclick="for (let i = 1; i <= 100000; i++) console.log('line ' + i)">Go</button>`, func(t *testing.T, p tab) {
			Lacks(t, p.ok("click", "--selector", "button", "--timeout", "80000"), "warning", "loading")
			Equal(t, p.Abg.Raw("get", "title", p.ref), "Flood")
			all := p.heard("console", "messages", "text", "line 100000")
			Equal(t, len(all.At("messages").List()), 1000)
			Equal(t, all.At("messages", 0, "text"), "line 99001")
			// Firefox's hooks count what they drop. Chrome is told to send no more, and so only says that it broke off.
			if dropped := all.At("dropped").Int(); p.Firefox() != nil {
				Equal(t, dropped, 99_000)
			} else if Contains(t, p.ok("network"), "interruptedAt", "console_flood"); dropped == 0 || dropped >= 99_000 {
				t.Errorf("%d lines reached the extension only to be dropped", dropped)
			}
			p.Eval(`console.log("x".repeat(5e6)); console.log("end")`)
			if size := len(p.heard("console", "messages", "text", "end").At("messages", -2, "text").String()); size > 20_000 {
				t.Errorf("a line of %d bytes was kept", size)
			}
		}},
	})
}
