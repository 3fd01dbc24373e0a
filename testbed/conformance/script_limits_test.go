package conformance_test

import (
	"path/filepath"
	"testing"

	. "abg/testbed/driver"
)

func TestWithoutTrustedInput(t *testing.T) {
	inOneTab(t, map[string]scenario{
		"what script cannot do is said": {`<p id="words">Words</p><select><option>a</select>
			<label><input type="file" hidden>Attach</label><input id="day" type="date"><button>Last</button>`,
			func(t *testing.T, p tab) {
				warns := func(part, command string, rest ...string) {
					t.Helper()
					Contains(t, p.ok(command, rest...).At("warning"), part)
				}
				warns("own menu", "click", "--selector", "#words", "--button", "right")
				warns("abg select", "click", "--selector", "select")
				warns("abg upload", "click", "--selector", "label")
				warns("abg fill", "click", "--selector", "#day")
				warns("abg fill", "key", "ArrowUp")
				p.fails("action_failed", "type", "01312030")
				p.ok("focus", "--selector", "button")
				warns("no further stop", "key", "Tab")
				p.says("day.value", "")
			}},

		"the caret of an email field moves, or is said not to": {`<input id="mail" type="email">`, func(t *testing.T, p tab) {
			p.ok("fill", "--selector", "#mail", "--value", "a@b")
			warning := p.ok("key", "ArrowLeft").At("warning")
			p.ok("type", "c")
			if p.Firefox() != nil {
				Contains(t, warning, "cannot move the caret")
			} else {
				Equal(t, []any{warning, p.Eval("mail.value")}, []any{nil, "a@cb"})
			}
		}},

		"a disabled control gets no click": {`<button id="b" onpointerdown="this.disabled = true">Go</button>
			<script>log = []; for (const type of ["mousedown", "mouseup", "click"]) addEventListener(type, () => log.push(type), true)</script>`,
			func(_ *testing.T, p tab) {
				p.start("click", "--selector", "#b").Result()
				p.says("[b.disabled, log]", "[true,[]]")
			}},

		"a tab in the background": {`<input id="a"><input id="b"><button id="go">Go</button><div id="card" draggable="true">Card</div>
			<div id="bin" ondragover="return false">Bin</div><script>log = [];
			for (const type of ["focusin", "focusout", "change", "click", "drop"]) document.addEventListener(type, event => log.push(type + " " + event.target.id))</script>`,
			func(_ *testing.T, p tab) {
				p.Visit("In front")
				WaitUntil(p.t, p.Page, "document.hidden && !document.hasFocus()")
				p.ok("focus", "--selector", "#a")
				p.ok("type", "one\ttwo")
				p.ok("paste", "--selector", "#a", "--value", "!")
				p.ok("fill", "--selector", "#b", "--value", "three")
				p.ok("click", "--selector", "#go")
				p.ok("drag", "--from-selector", "#card", "--to-selector", "#bin")
				p.says("[a.value, b.value]", `["one!","three"]`)
				p.says("log.join()", "focusin a,change a,focusout a,focusin b,change b,focusout b,focusin a,change a,focusout a,"+
					"focusin b,change b,focusout b,focusin go,click go,focusout go,drop bin")
			}},
	}, Options{ScriptInput: true})
}

// Only Chrome has a debugger to lose.
func TestWithoutTheDebugger(t *testing.T) {
	inOneTab(t, map[string]scenario{
		"reads and input work, and what needs the debugger names the cause": {`<h1>Shop</h1><input id="field"><button onclick="window.trusted = event.isTrusted">Go</button>`,
			func(t *testing.T, p tab) {
				Contains(t, p.raw("read"), "# Shop")
				Equal(t, p.ok("click", "--ref", p.refOf("Go")).At("trusted"), false)
				Equal(t, p.ok("fill", "--selector", "#field", "--value", "tea").At("trusted"), false)
				for _, command := range [][]string{{"screenshot"}, {"pdf", "--out", filepath.Join(TempDir(t), "a.pdf")}, {"eval", "--script", "field.value = ''"}} {
					Contains(t, p.fails("debugger_unavailable", command[0], command[1:]...).At("message"), "another extension")
				}
				p.says("[trusted, field.value]", `[false,"tea"]`)
			}},

		"trusted input is back once the frame has gone": {`<button onclick="window.trusted = event.isTrusted">Go</button>`, func(t *testing.T, p tab) {
			const holder = "(window.holder ??= document.querySelector('other-extension'))"
			for _, step := range []struct {
				change  string
				trusted bool
			}{{holder + ".remove()", true}, {"document.body.append(holder)", false}, {"holder.remove()", true}} {
				p.Eval(step.change)
				Eventually(t, "the debugger has followed", func() bool { return (p.start("eval", "--script", "").Result().Exit == 0) == step.trusted })
				Equal(t, p.ok("click", "--selector", "button").At("trusted"), step.trusted)
				p.says("trusted", step.trusted)
			}
			Equal(t, p.ok("console").At("interruptedBy"), "debugger_detached")
		}},
	}, Options{Kind: "chrome", ScriptInput: true})
}
