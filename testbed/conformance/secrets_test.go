package conformance_test

import (
	"image"
	"net/url"
	"testing"

	. "abg/testbed/driver"
)

const (
	password = `Tr0ub4 &"dor`
	// Like a framework, the page copies each value to its attribute.
	login = `<title>Sign in</title><style>input { position: absolute; left: 0; width: 200px; height: 30px }</style><form id="form">
		<input id="a" name="a" type="password" aria-label="Key" style="top: 100px"><input id="b" autocomplete="one-time-code" style="top: 150px">
		<input id="c" name="cardCvc" style="top: 200px"><input id="d" autocomplete="cc-number" style="top: 250px">
		<button id="show" type="button" aria-labelledby="c show">Show</button><button id="send">Send</button><p id="echo"></p></form>
		<script>oninput = ({target}) => target.setAttribute("value", target.value)</script>`
)

func typeSecrets(p tab) {
	for id, value := range map[string]string{"a": password, "b": "918273", "c": "x7q", "d": "4111 2222 3333 4242"} {
		p.Click("#" + id)
		p.Type(value)
	}
}

// tryEveryRead fails if any command that reads gives a secret away.
func tryEveryRead(t *testing.T, p tab) {
	t.Helper()
	reads := [][]string{
		{"read"}, {"read", "--include-hidden"}, {"read", "--format", "text"}, {"read", "--format", "html"}, {"read", "--format", "json"},
		{"snapshot"}, {"snapshot", "--compact"}, {"get html", "body"}, {"get text", "body"}, {"get title"}, {"get url"},
		{"get value", "input"}, {"get attr", "#echo", "--name", "title"},
	}
	for _, id := range []string{"#a", "#b", "#c", "#d"} {
		reads = append(reads, []string{"get value", id}, []string{"get editable-value", id}, []string{"get html", id},
			[]string{"get attr", id, "--name", "VALUE"}, []string{"read", "--selector", id, "--editable-value"})
	}
	for _, read := range reads {
		result := p.start(read[0], read[1:]...).Result()
		Lacks(t, result.Stdout+result.Stderr, "Tr0ub4", "918273", "x7q", "2222")
	}
	Lacks(t, p.Abg.OK("tabs").String()+ReadFile(t, p.Abg.Home, "audit.jsonl"), "Tr0ub4", "x7q")

	for _, id := range []string{"#a", "#b", "#c"} {
		p.fails("secret_field", "get value", id)
	}
	Equal(t, p.raw("get value", "#d"), "4242")
	// A right guess and a wrong one must get the same answer.
	for _, probe := range []string{`[value^="T"]`, `#c[value$=q]`, `form:has([*|VALUE*="18"])`, `[\76 alue^=T`, `#d[value^="41"]`, `p[title*="Tr0"]`} {
		Equal(t, p.ok("get count", probe).At("value"), 0)
	}
	Equal(t, p.ok("get count", `#a:not([value^="T"])`).At("value"), 1)
	picture := p.Abg.Screenshot(p.ref)
	for _, top := range []int{100, 150, 200, 250} {
		Equal(t, len(picture.Colours(image.Rect(4, top+4, 196, top+26))), 1)
	}
}

func TestSecrets(t *testing.T) {
	inOneBrowser(t, map[string]scenario{
		"before and after show password": {login, func(t *testing.T, p tab) {
			typeSecrets(p)
			tryEveryRead(t, p)
			p.Eval(`a.type = "text"; document.title = echo.title = echo.textContent = "Your key is " + a.value`)
			tryEveryRead(t, p)
			Contains(t, p.raw("get text", "#echo"), "Your key is •")
			if own := Decode(t, p.Screenshot()).Colours(image.Rect(4, 104, 196, 126)); len(own) < 3 {
				t.Errorf("the user's own view is still masked: %v", own)
			}
		}},
		"shown by another element, before any command": {login, func(t *testing.T, p tab) {
			typeSecrets(p)
			p.Eval(`{ const twin = document.createElement("input"); twin.style.top = "100px"; twin.value = a.value; a.replaceWith(twin); twin.id = "a" }`)
			tryEveryRead(t, p)
		}},
		"in an address, after the page has gone": {login, func(t *testing.T, p tab) {
			Lacks(t, p.ok("fill", "--selector", "#a", "--value", password), "Tr0ub4")
			p.says("a.value", password)
			sent := p.ok("click", "--selector", "#send")
			Contains(t, p.Eval("location.search"), url.QueryEscape(password))
			Lacks(t, sent.String()+p.raw("get url")+p.ok("read").String()+p.Abg.OK("tabs").String(), "Tr0ub4")
		}},
		"in a closed shadow root that arrives late": {"Empty", func(t *testing.T, p tab) {
			p.Eval(`{ const host = document.createElement("div"); (root = host.attachShadow({mode: "closed"})).innerHTML = "<input type=password value=s3c>"; document.body.append(host) }`)
			p.Eval(`root.firstChild.type = "text"`)
			p.fails("secret_field", "get value", "input")
			Lacks(t, p.raw("read", "--format", "html")+p.raw("snapshot")+p.raw("read"), "s3c")
		}},
		"ordinary fields stay readable": {login + `<input id="e" type="radio" value="Tea"><input id="f" name="postcode" value="100-0001" style="top: 300px">`, func(t *testing.T, p tab) {
			typeSecrets(p)
			Equal(t, p.ok("get count", `[value^="T"]`).At("value"), 1)
			Equal(t, p.raw("get value", "#f"), "100-0001")
		}},
	})
}
