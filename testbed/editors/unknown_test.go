package editors_test

import (
	"strings"

	. "abg/testbed/driver"
)

// The first two draw 20 lines around where they are scrolled to. The third takes keys through a hidden textarea.
const unknown = `<style>.scroller { height: 100px; overflow: auto; line-height: 20px } .scroller div div { height: 20px }</style>
<div class="scroller"><div id="long" contenteditable data-lines="5000"></div></div>
<div class="scroller"><div id="short" contenteditable data-lines="45"></div></div>
<div style="position: relative">line 1<textarea id="keys" style="position: absolute; left: 0; opacity: 0">line 1</textarea></div>
<div class="scroller"><div id="sheet" contenteditable style="min-height: 700px; text-transform: uppercase">All there is</div></div>
<button>Pick</button><div id="context" tabindex="0">line 1</div><textarea id="area"></textarea><div id="plain" contenteditable></div>
<div id="undoing" contenteditable oninput="textContent = 'kept'">kept</div>
<div id="clipped" contenteditable style="height: 20px; overflow: hidden"><p style="margin: 0">one<p>two</div>
<div id="capped" contenteditable oninput="while (children.length > 60) lastChild.remove()"><p>old</p></div>
<div id="pictured" contenteditable oninput="if (textContent === 'New') innerHTML = '<p>Caption</p>'"><p>Caption</p><p><img src="/favicon.ico"></p></div>
<div id="leaving" contenteditable oninput="textContent.endsWith('@') && context.previousElementSibling.focus()">to</div>
<div id="spaced" contenteditable>10&nbsp;km &nbsp;&#8203;</div>
<div id="linked" contenteditable>A <a href="/">link</a></div>
<script>
for (const editor of [long, short]) (editor.parentNode.onscroll = () => {
	const first = Math.min(editor.parentNode.scrollTop / 20 | 0, editor.dataset.lines - 20)
	editor.style.padding = first * 20 + "px 0 " + (editor.dataset.lines - first - 20) * 20 + "px"
	editor.innerHTML = Array.from({length: 20}, (_, i) => "<div>line " + (first + i) + "</div>").join("")
})()
if (window.EditContext) context.editContext = new EditContext({text: "line 1\nline 2"})
inputs = 0; oninput = () => inputs++
</script>`

func unknownEditors(p tab) {
	partial := []string{"#long", "#short", "#keys"}
	if p.Eval("'EditContext' in window").Bool() {
		partial = append(partial, "#context")
	}
	for _, editor := range partial {
		p.fails("text_incomplete", "get editable-value", editor)
		p.fails("text_incomplete", "fill", "--selector", editor, "--value", "new", "--dry-run")
		p.fails("text_incomplete", "fill", "--selector", editor, "--value", "new")
	}
	p.fails("text_incomplete", "validate editable", "--selector", "#long")
	Equal(p.t, p.ok("get editable-value", "#sheet"), `{"value":"All there is"}`)
	Contains(p.t, p.ok("get editable-value", "#linked").At("warning"), "leaves out formatting")
	Contains(p.t, p.ok("read", "--editable-value", "--selector", "#linked").At("warning"), "leaves out formatting")
	p.says("[inputs, ...[...document.querySelectorAll('.scroller')].map(each => each.scrollTop)]", "[0,0,0,0]")

	p.ok("focus", "--selector", "#undoing")
	Contains(p.t, p.ok("keyboard inserttext", "lost").At("warning"), "its content is as it was")
	p.fails("text_incomplete", "get editable-value", "#clipped")
	Contains(p.t, p.ok("get editable-value", "#spaced").At("value"), "10\u00a0km  ")
	Equal(p.t, p.ok("fill", "--selector", "#capped", "--value", program(100)).At("valueChanged"), true)
	lost := p.fails("action_failed", "fill", "--selector", "#pictured", "--value", "New")
	Equal(p.t, strings.Contains(lost.String(), "could not be taken back"), p.Eval("!pictured.querySelector('img')"))
	p.ok("focus", "--selector", "#leaving")
	p.ok("key", "End")
	p.fails("action_failed", "type", "day@bob")
	p.says("leaving.textContent", "to")
	p.Eval("inputs = 0")

	// Many lines are one edit, which is what keeps the time linear. `make bench` has the time itself.
	text := "\n&lt; <b>\t" + program(20_000) + "\n"
	p.Eval("model = () => area.value; null")
	p.leaves(text, "fill", "--selector", "#area", "--text-file", p.file(text))
	p.leaves(text+text, "keyboard inserttext", "--text-file", p.file(text))
	p.says("inputs", 2)
	p.ok("exec-command", "--command", "undo")
	p.same(p.Eval("model()"), text)
	text = strings.TrimSpace(program(400))
	Lacks(p.t, p.ok("fill", "--selector", "#plain", "--text-file", p.file(text)), "valueChanged")
	p.same(p.ok("get editable-value", "#plain").At("value"), text)
}
