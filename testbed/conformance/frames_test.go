package conformance_test

import (
	"testing"

	. "abg/testbed/driver"
)

const framedForm = `<title>Inner</title><input id="q" aria-label="Inner field"><button onclick="parent.postMessage('inner ' + q.value, '*')">Send</button>`

const messageLog = `<script>log = []; onmessage = event => log.push(event.data)</script>`

// embed adds a frame below the fold, and waits for it to load.
func (p tab) embed(url, attributes string) {
	p.t.Helper()
	p.Eval(`new Promise(loaded => {
		document.body.insertAdjacentHTML("beforeend", ` + Quote(`<iframe src="`+url+`" style="margin-top: 1500px" `+attributes+`></iframe>`) + `)
		document.body.lastChild.onload = () => loaded()
	})`)
}

func TestFrames(t *testing.T) {
	const outer = messageLog + `<input id="q" aria-label="Outer field"><button onclick="log.push('outer')">Send</button><p id="only-outside">Outside</p>`
	inOneBrowser(t, map[string]scenario{
		"of the same origin": {outer, func(t *testing.T, p tab) {
			url := p.Site.Page(framedForm)
			p.embed(url, `name="form"`)
			Equal(t, p.ok("frames").At("frames"), `[{"accessible":true,"name":"form","ref":"@f1","url":"`+url+`"}]`)
			p.ok("fill", "--frame", "@f1", "--selector", "#q", "--value", "a")
			p.ok("type", "b", "--frame", "@f1")
			p.ok("click", "--frame", "@f1", "--selector", "button")
			WaitUntil(t, p, "log.length")
			p.fails("element_not_found", "click", "--frame", "@f1", "--selector", "#only-outside")
			p.fails("frame_not_accessible", "click", "--frame", "@f9", "--selector", "button")
			p.ok("focus", "--selector", "#q")
			p.fails("action_failed", "type", "c", "--frame", "@f1")
			p.Eval("document.querySelector('iframe').remove()")
			p.fails("frame_not_accessible", "click", "--frame", "@f1", "--selector", "button")
			p.says("[log, q.value]", `[["inner ab"],""]`)
		}},

		"of another origin, or sandboxed, are listed and closed": {outer, func(t *testing.T, p tab) {
			url := NewOtherSite(t).Page(framedForm)
			p.embed(url+"?token=abc", "")
			p.embed(p.Site.Page(framedForm), `sandbox="allow-scripts"`)
			frames := p.ok("frames").At("frames")
			Equal(t, frames.At(0), `{"accessible":false,"ref":"@f1","url":"`+url+`"}`)
			Equal(t, frames.At(1, "accessible"), false)
			for _, frame := range []string{"@f1", "@f2"} {
				p.fails("frame_not_accessible", "read", "--frame", frame)
				p.fails("frame_not_accessible", "snapshot", "--frame", frame)
				p.fails("frame_not_accessible", "click", "--frame", frame, "--selector", "button")
			}
			Lacks(t, p.raw("read")+p.raw("snapshot", "--compact"), "Inner")
			p.says("log", "[]")
		}},
	})
}
