package conformance_test

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"strings"
	"testing"

	. "abg/testbed/driver"
)

func TestEditing(t *testing.T) {
	inOneTab(t, map[string]scenario{
		"select": {`<select id="size"><option value="s">Small<option value="l">Large, tall<option value="x" disabled>Huge</select>
			<select id="many" multiple><option>a<option selected>b<option>c</select><select id="stubborn" onchange="selectedIndex = 0"><option>a<option>b</select>
			<input id="text"><script>seen = []; onchange = ({target}) => seen.push([...target.selectedOptions].map(option => option.value).join())</script>`,
			func(t *testing.T, p tab) {
				Equal(t, p.ok("select", "--selector", "#size", "--label", "Large, tall").At("selected"), `["l"]`)
				p.ok("select", "--selector", "#many", "--value", "a", "--label", "c")
				Contains(t, p.fails("element_not_found", "select", "--selector", "#size", "--value", "m").At("hint"), "Small")
				p.fails("element_disabled", "select", "--selector", "#size", "--value", "x")
				p.fails("invalid_argument", "select", "--selector", "#size", "--value", "s", "--value", "l")
				p.fails("element_not_editable", "select", "--selector", "#text", "--value", "s")
				p.says("[seen, size.value]", `[["l","a,c"],"l"]`)
				p.fails("action_failed", "select", "--selector", "#stubborn", "--value", "b")
			}},

		"clear, a dry run and a diff": {`<textarea id="note">Dear committee, the old words</textarea><input id="off" disabled><script>inputs = 0; oninput = () => inputs++</script>`,
			func(t *testing.T, p tab) {
				const text = "Dear committee, these are quite different words"
				Equal(t, p.ok("fill", "--selector", "#note", "--value", text, "--dry-run").At("dryRun"), true)
				p.fails("element_disabled", "fill", "--selector", "#off", "--value", text, "--dry-run")
				p.says("[inputs, document.activeElement.localName]", `[0,"body"]`)
				diff := p.ok("replace-editable", "--selector", "#note", "--text-file", WriteFile(t, "new.txt", text), "--diff").At("diff")
				p.says("note.value", text)
				sum := sha256.Sum256([]byte(text))
				for _, told := range []any{diff, p.Abg.OK("audit").At(-1)} {
					Contains(t, told, hex.EncodeToString(sum[:]))
					Lacks(t, told, "quite different", "old words")
				}
				p.ok("clear", "--selector", "#note")
				p.says("note.value", "")
			}},

		"a field that uses its text at once": {`<input id="code" autocomplete="one-time-code" oninput="sent = value; value = ''">`, func(t *testing.T, p tab) {
			Contains(t, p.ok("fill", "--selector", "#code", "--value", "123456").At("warning"), "emptied")
			p.says("sent", "123456")
		}},

		"exec-command": {`<div id="editor" contenteditable>old</div>`, func(_ *testing.T, p tab) {
			p.fails("element_not_editable", "exec-command", "--command", "delete")
			p.fails("invalid_argument", "exec-command", "--command", "paste")
			p.ok("focus", "--selector", "#editor")
			p.fails("action_failed", "exec-command", "--command", "undo")
			for _, step := range [][2]string{{"selectAll", "old"}, {"delete", ""}, {"undo", "old"}, {"redo", ""}} {
				p.ok("exec-command", "--command", step[0])
				p.says("editor.textContent", step[1])
			}
			p.Abg.Piping("one\r\ntwo").OK("exec-command", p.ref, "--command", "insertText", "--stdin")
			p.says("editor.innerText", "one\ntwo")
		}},

		"pastes": {`<textarea id="area">Old </textarea><div id="rich" contenteditable></div><input id="fixed" readonly>
			<script>pastes = 0; document.onpaste = () => pastes++</script>`,
			func(t *testing.T, p tab) {
				needs(t, "paste")
				p.ok("paste", "--selector", "#area", "--value", "new\nline")
				p.says("[area.value, pastes]", `["Old new\nline",1]`)
				p.fails("element_not_editable", "paste", "--selector", "#fixed", "--value", "x")
				p.ok("paste-rich", "--selector", "#rich", "--mime", "text/html", "--file", WriteFile(t, "a.html", "<b>Bold</b> move"))
				p.says("[rich.querySelector('b').textContent, pastes]", `["Bold",2]`)
			}},

		"replace": {`<h1 id="title">Old</h1><table><tr id="row"><td>Old</table>`, func(t *testing.T, p tab) {
			result := p.ok("replace", "--selector", "#title", "--html", `<h2 id="new" onclick="ran = 1">New<script>ran = 1</script><img src="x:" onerror="ran = 1"></h2>
				<iframe></iframe><style>* {display: none}</style><link rel="stylesheet" href="/a.css"><a href="javascript:ran = 1">a</a>`)
			Contains(t, result.At("warning"), "taken out")
			p.says("[window.title, document.querySelector('h2').textContent, window.ran]", `[null,"New",null]`)
			Lacks(t, p.Eval("document.body.innerHTML"), "ran", "iframe", "style")
			Equal(t, p.ok("replace", "--selector", "#row", "--html", "<tr><td>New</td></tr>").At("warning"), nil)
			p.fails("invalid_argument", "replace", "--selector", "body", "--html", "x")
			p.says("document.querySelector('tbody').innerHTML", "<tr><td>New</td></tr>")
		}},

		"upload": {`<input id="one" type="file" hidden><input id="many" type="file" multiple><input id="text"><script>got = []
			const hash = async file => new Uint8Array(await crypto.subtle.digest("SHA-256", await file.arrayBuffer())).toHex()
			onchange = ({target}) => got.push(...[...target.files].map(async file => [file.name, file.type, await hash(file)].join()))</script>`,
			func(t *testing.T, p tab) {
				large := strings.Repeat("\x00\xff large", 700_000)
				report, picture := WriteFile(t, "報告 1.pdf", "%PDF"), WriteFile(t, "a.PNG", large)
				huge := WriteFile(t, "huge", "")
				Check(t, os.Truncate(huge, 256<<20+1))
				p.fails("file_attach_failed", "upload", "--selector", "#text", "--file", report)
				p.fails("file_attach_failed", "upload", "--selector", "#one", "--file", report, "--file", picture)
				p.fails("too_large", "upload", "--selector", "#one", "--file", huge)
				for _, bad := range []string{report + ".missing", TempDir(t), WriteFile(t, "empty", "")} {
					p.fails("invalid_argument", "upload", "--selector", "#one", "--file", bad)
				}
				p.says("got.length", 0)
				p.ok("upload", "--selector", "#one", "--file", report)
				p.ok("upload", "--selector", "#many", "--file", picture, "--file", report)
				described := func(name, content string) string {
					sum := sha256.Sum256([]byte(content))
					return name + "," + hex.EncodeToString(sum[:])
				}
				pdf := described("報告 1.pdf,application/pdf", "%PDF")
				p.says("Promise.all(got)", []string{pdf, described("a.PNG,image/png", large), pdf})
			}},
	})
}

func TestPastingAnAppsOwnType(t *testing.T) {
	needs(t, "paste-rich")
	t.Parallel()
	var options Options
	if Kind() == "firefox" {
		options.Desktop = NewDesktop(t) // Its headless clipboard holds only text and HTML.
	}
	p := newBrowser(t, options)(t, `<div id="app" tabindex="0" onpaste="shapes = event.clipboardData.getData('application/x-shapes'); return false">App</div>`)
	p.Abg.OK("clipboard-write", "--mime", "application/x-shapes", "--value", `{"circle":1}`)
	p.ok("paste-rich", "--selector", "#app")
	p.says("shapes", `{"circle":1}`)
}
