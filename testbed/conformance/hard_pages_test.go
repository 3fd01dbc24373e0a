package conformance_test

import (
	"net/http"
	"testing"

	. "abg/testbed/driver"
)

func TestActingOnHardPages(t *testing.T) {
	scaled := func(style string) scenario {
		return scenario{`<div style="margin: 150px; perspective: 600px"><iframe style="` + style + `" srcdoc="<style>button { display: block; width: 280px; height: 40px }</style>
			<button onclick=parent.hits.push('pay')>Pay</button><button onclick=parent.hits.push('back')>Back</button>"></iframe></div><script>hits = []</script>`, func(_ *testing.T, p tab) {
			p.ok("click", "--ref", p.refOf("Back"))
			p.says("hits", `["back"]`)
		}}
	}
	withBothInputs(t, map[string]scenario{
		"a scaled frame":         scaled("scale: 2; transform-origin: 0 0"),
		"a turned frame":         scaled("transform: rotate(170deg) scale(.7); padding: 9px"),
		"a frame in perspective": scaled("rotate: x 40deg"),

		"an element that never stops moving": {`<style>@keyframes p { 50% { scale: 1.1 } }</style>
			<a id="go" href="#ok" style="display: inline-block; padding: 2em; animation: p 1s infinite">Start</a>`, func(_ *testing.T, p tab) {
			p.ok("click", "--selector", "#go")
			p.says("location.hash", "#ok")
		}},

		"a row with an age in it": {`<html lang="de"><table><tr><td id="order">Order 88<td id="age">just now<td><button onclick="hits++">Ship</button></table>
			<ul><li>Backup <b id="old">2 days ago</b> <button>Drop</button><li>Backup <b>9 days ago</b> <button>Keep</button></ul><script>hits = 0</script>`, func(_ *testing.T, p tab) {
			ship, drop := p.refOf("Ship"), p.refOf("Drop")
			for _, age := range []string{"1 minute ago", "vor 1 Minute"} {
				p.Eval("age.textContent = " + Quote(age))
				p.ok("click", "--ref", ship)
			}
			p.Eval(`age.textContent = "just now"`)
			p.fails("stale_ref", "click", "--ref", ship)
			p.Eval(`age.textContent = "1 minute ago"; order.textContent = "Order 89"; old.textContent = "3 days ago"`)
			p.fails("stale_ref", "click", "--ref", ship)
			p.fails("stale_ref", "click", "--ref", drop)
			p.says("hits", 2)
		}},

		"a row with a counter in it": {`<table><tr><td>Upload<td id="sent">0<td><button onclick="hits++">Pause</button><tr><td>Backup<td>0<td></table>
			<script>hits = 0; setInterval(() => sent.textContent++, 1)</script>`, func(_ *testing.T, p tab) {
			for range 5 {
				p.ok("click", "--selector", "button")
			}
			p.says("hits", 5)
		}},

		"strokes and areas": {`<svg width="300" height="200" onclick="hits.push(event.target.id)"><path id="wire" d="M50 10V190" stroke="teal" stroke-width="10"/>
			<path id="curve" d="M100 10C290 10 290 10 290 190" fill="none" stroke="teal" stroke-width="3"/></svg>
			<img src="` + pixel + `" width="200" height="200" usemap="#map" alt="Map"><map name="map" onclick="hits.push(event.target.alt); return false">
			<area alt="Lake" href="/lake" shape="circle" coords="100,100,60"><area alt="Coast" href="/coast" shape="poly" coords="0,0,200,0,200,20,20,20,20,200,0,200"></map><script>hits = []</script>`,
			func(_ *testing.T, p tab) {
				p.ok("click", "--selector", "#wire")
				p.ok("click", "--selector", "#curve")
				p.ok("click", "--ref", p.refOf("Coast"))
				p.says("hits", `["wire","curve","Coast"]`)
			}},

		"a drag on a page that captures the pointer": {`<canvas id="c" width="200" height="100"></canvas><script>log = []; native = c.setPointerCapture
			c.onpointerdown = e => { c.setPointerCapture(e.pointerId); c.onpointermove = e => last = [e.clientX, c.hasPointerCapture(e.pointerId)] }
			c.ongotpointercapture = c.onpointerup = c.onlostpointercapture = e => { log.push(e.type); if (e.type === "pointerup") c.onpointermove = null }</script>`, func(t *testing.T, p tab) {
			Equal(t, p.ok("drag", "--from-x", "30", "--from-y", "30", "--to-x", "400", "--to-y", "300").At("warning"), nil)
			p.says("[last, log, c.setPointerCapture === native]", `[[400,true],["gotpointercapture","pointerup","lostpointercapture"],true]`)
		}},

		"rules for :hover": {`<style>li button { visibility: hidden } li:hover button { visibility: visible } #menu { display: none } #more:hover + #menu, #menu:hover { display: block }</style>
			<ul style="margin: 100px" onclick="hits.push(event.target.id)"><li id="r">Draft <button id="b">Rename</button><li>Final <button id="c">Rename</button></ul>
			<div id="more">More</div><div id="menu"><a id="help" href="#help">Help</a></div><script>hits = []; shown = () => [b, c, help].map(e => e.checkVisibility({visibilityProperty: true}))</script>`,
			func(t *testing.T, p tab) {
				Equal(t, p.ok("hover", "--selector", "#r").At("warning"), nil)
				p.says("shown()", `[true,false,false]`)
				p.ok("click", "--selector", "#b")
				p.ok("find role", "button", "click", "--row", "Final")
				p.says("[hits, shown()]", `[["b","c"],[false,true,false]]`)
				p.ok("click", "--selector", "#help")
				p.ok("hover", "--selector", "html")
				p.says("[location.hash, shown()]", `["#help",[false,false,false]]`)
			}},

		"a link or a form that opens a tab": {"Start", func(t *testing.T, p tab) {
			shared := len(p.Abg.OK("tabs").List())
			asked := make(chan string, 9)
			target := p.Site.Handler(func(w http.ResponseWriter, r *http.Request) {
				asked <- r.Method + " " + r.URL.RawQuery
				_, _ = w.Write([]byte("Opened"))
			})
			p.Navigate(p.Site.Page(`<a href="` + target + `?link" target="_blank">Open</a><form action="` + target + `" target="_blank"><input name="q" value="a b">
				<button id="get" name="by" value="me">Preview</button><button id="post" formmethod="post">Send</button></form>`))
			for selector, want := range map[string]string{"a": "GET link", "#get": "GET q=a+b&by=me"} {
				Equal(t, p.ok("click", "--selector", selector).At("openedTab"), true)
				Eventually(t, "the tab has asked for its page", func() bool { return len(asked) > 0 })
				Equal(t, <-asked, want)
				p.ToFront()
			}
			if !p.trusted {
				Contains(t, p.fails("action_failed", "click", "--selector", "#post").At("message"), "not sent")
				Equal(t, len(asked), 0)
			}
			Equal(t, len(p.Abg.OK("tabs").List()), shared)
		}},

		"selecting words": {`<p id="rich" contenteditable>Say <b>very</b> good
			things, good ones</p><textarea id="plain">one two three</textarea><input id="pin" type="password" value="hunter2hunter2">
			<p>API_KEY=<span id="key">a8F3kQ9zLm2Xv7Ta</span></p>`, func(t *testing.T, p tab) {
			for _, guess := range []string{"a", "zzz", "•"} {
				p.Abg.Fails("element_not_found", "select-text", p.ref, "#key", "--text", guess, "--timeout", "300")
			}
			p.fails("ambiguous_selector", "select-text", "--selector", "#rich", "--text", "good")
			p.fails("element_not_found", "select-text", "--selector", "#rich", "--text", "bad")
			p.fails("secret_field", "select-text", "--selector", "#pin", "--text", "h")
			p.ok("select-text", "--selector", "#rich", "--text", "good", "--index", "1")
			p.ok("type", "new")
			p.ok("select-text", "#rich", "--text", "ery good things")
			p.says("String(getSelection())", "ery good things")
			p.ok("select-text", "--selector", "#plain", "--text", "two")
			p.ok("type", "2")
			p.ok("key", "Backspace", "--count", "3")
			p.says(`[rich.innerText.replace(/\s/g, " "), plain.value]`, `["Say very good things, new ones","on three"]`)
			Lacks(t, p.Abg.OK("audit"), "ery good")
		}},

		"a key many times": {`<input id="level" type="range" max="200" value="0"><button>A</button><button id="b" onclick="sure.focus()">B</button><button id="sure" onclick="this.id = 'done'">Sure</button>`, func(_ *testing.T, p tab) {
			p.ok("focus", "--selector", "#level")
			p.ok("key", "ArrowRight", "--count", "90")
			p.ok("key", "Tab", "--count", "2")
			p.says("[level.value, document.activeElement.id]", `["90","b"]`)
			p.fails("action_failed", "key", "Enter", "--count", "2")
			p.says("document.activeElement.id", "sure")
			p.fails("invalid_argument", "key", "Tab", "--count", "0")
		}},
	})
}

func TestUploadingWithoutAFileInput(t *testing.T) {
	const takes = `<script>got = []; take = async files => got.push(files[0].name + ": " + await files[0].text())
		ondragover = ondrop = event => event.preventDefault()</script>`
	uploads := func(html string) scenario {
		return scenario{takes + html, func(t *testing.T, p tab) {
			p.ok("upload", "--selector", "#it", "--file", WriteFile(t, "a.txt", "Hello"))
			WaitUntil(t, p, "got.length")
			p.says("got", `["a.txt: Hello"]`)
		}}
	}
	const detached = `Object.assign(document.createElement('input'), {type: 'file', onchange() { take(this.files) }})`
	inOneTab(t, map[string]scenario{
		"a button and a hidden input":    uploads(`<form><button id="it" onclick="f.click()">Choose</button></form><input id="f" type="file" hidden onchange="take(this.files)">`),
		"an input that is made later":    uploads(`<button id="it" onclick="setTimeout(() => ` + detached + `.click(), 200)">Choose</button>`),
		"showPicker":                     uploads(`<div id="it" style="cursor: pointer" onclick="` + detached + `.showPicker()">Choose</div>`),
		"a drop zone":                    uploads(`<div id="it" ondrop="take(event.dataTransfer.files)"><p>Drop here</p></div>`),
		"a drop zone that reads entries": uploads(`<p id="it" ondrop="event.dataTransfer.items[0].webkitGetAsEntry().file(file => take([file]))">Drop here</p>`),
		"a form that sends itself": uploads(`<form onsubmit="take(f.files); return false"><button id="it" type="button" onclick="f.click()">Choose</button>
			<input id="f" type="file" hidden onchange="form.requestSubmit()"></form>`),
		"a button that leads away": {`<button onclick="location = '/elsewhere'">Upload</button>`, func(t *testing.T, p tab) {
			p.Abg.Fails("outcome_unknown", "upload", p.ref, "--selector", "button", "--file", WriteFile(t, "a.txt", "Hello"))
		}},
		"what takes no files": {takes + `<button onclick="window.pressed = true">Other</button><p>Words</p>`, func(t *testing.T, p tab) {
			file := WriteFile(t, "a.txt", "Hello")
			Contains(t, p.Abg.Fails("file_attach_failed", p.args("upload", []string{"--selector", "button", "--file", file})...).At("message"), "was pressed")
			Contains(t, p.fails("file_attach_failed", "upload", "--selector", "p", "--file", file).At("message"), "did not take")
		}},
	})
}
