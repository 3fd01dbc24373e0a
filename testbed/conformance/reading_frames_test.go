package conformance_test

import (
	"testing"

	. "abg/testbed/driver"
)

// The two documents answer to the same selectors, so that a fallback to the top one would show.
const (
	outerDocument = `<title>Outer</title><h1>Outer</h1><button disabled>Go</button><input type="checkbox" hidden><textarea>fine</textarea>
		<table><tr><th>Where<tr><td>outer</table><script>where = "outer"</script>`
	innerDocument = `<title>Inner</title><body style="margin: 0; background: #0f0"><h1>Inner</h1><button onclick="this.after('Went')">Go</button>
		<input type="checkbox" checked><textarea>[open]</textarea><table><tr><th>Where<tr><td>inner</table><script>where = "inner"</script>`
)

// addFrame adds a frame at 300, 200 that is 400 by 300, and returns its ref.
func (p tab) addFrame(address string) string {
	p.t.Helper()
	p.Eval(`new Promise(onload => document.body.append(Object.assign(document.createElement("iframe"),
		{src: ` + Quote(address) + `, onload, style: "position: absolute; left: 300px; top: 200px; width: 400px; height: 300px; border: 0"})))`)
	return p.ok("frames").At("frames", -1, "ref").String()
}

func TestReadingInFrames(t *testing.T) {
	inOneBrowser(t, map[string]scenario{
		"every read": {outerDocument, func(t *testing.T, p tab) {
			address := p.Site.Page(innerDocument)
			frame := p.addFrame(address)
			in := func(command string, rest ...string) JSON { return p.ok(command, append(rest, "--frame", frame)...) }
			Equal(t, in("get title").At("value"), "Inner")
			Equal(t, in("get url").At("value"), address)
			Equal(t, in("get text", "h1").At("value"), "Inner")
			for _, result := range []JSON{in("read"), in("snapshot"), in("snapshot", "--compact", "--diff")} {
				Contains(t, result, "Inner", address)
				Lacks(t, result, "Outer")
			}
			for command, selector := range map[string]string{"is-visible": "input", "is-checked": "input", "is-enabled": "button"} {
				Equal(t, in(command, "--selector", selector).At("value"), true)
				Equal(t, p.ok(command, "--selector", selector).At("value"), false)
			}
			Equal(t, in("table").At("rows"), `[["inner"]]`)
			Equal(t, in("validate editable", "--selector", "textarea").At("valid"), false)
			p.Eval("{ const field = frames[0].document.querySelector('textarea'); field.focus(); field.select() }")
			Equal(t, in("validate editable", "--selection").At("valid"), false)
			Equal(t, in("find role", "heading", "text").At("value"), "Inner")
			Equal(t, in("find nth", "0", "td", "text").At("value"), "inner")
			described := in("describe", "--grid", "1x1")
			Equal(t, described.At("grid"), `[{"column":0,"row":0,"x":500,"y":350}]`)
			Equal(t, []any{described.At("elements", 0, "selector").Value, described.At("elements", 0, "box", "x").Value}, []any{"button", 300})
			picture := p.Abg.Screenshot(p.ref, "--frame", frame)
			Equal(t, []any{picture.Bounds().Dx(), picture.Colour(399, 299)}, []any{400, "#00ff00"})
			Equal(t, column(in("screenshot", "--labels").At("labels"), "role"), `["button","checkbox","textbox"]`)
			Contains(t, in("find text", "Go", "click", "--observe").At("changes"), "Went")
			Contains(t, p.Eval("frames[0].document.body.innerText"), "Went")
		}},

		"every wait": {outerDocument, func(_ *testing.T, p tab) {
			frame := p.addFrame(p.Site.Page(innerDocument))
			p.ok("wait", "--frame", frame, "--selector", "input", "--text", "Inner", "--load", "load", "--fn", `where === "inner" && document.title === "Inner"`)
			p.neverComes("--frame", frame, "--text", "Outer")
			p.neverComes("--frame", frame, "--fn", `where === "outer"`)
			next := p.Site.Page(`<p>Next</p><script>where = "next"</script>`)
			p.waitsUntil(p.running("frames[0].location = "+Quote(next)), "--frame", frame, "--text", "Next", "--url", next)
			p.waitsUntil(p.running("frames[0].location = "+Quote(p.Site.Page(innerDocument))), "--frame", frame, "--fn", `where === "inner"`)
		}},

		"no fallback to the top document": {outerDocument, func(t *testing.T, p tab) {
			foreign := p.addFrame(NewOtherSite(t).Page(innerDocument))
			for _, frame := range []string{foreign, "@f99"} {
				for _, read := range [][]string{
					{"read"}, {"get title"}, {"get url"}, {"snapshot"}, {"describe"}, {"table"}, {"screenshot"}, {"find text", "Go"},
					{"is-visible", "--selector", "h1"}, {"validate editable", "--selector", "textarea"}, {"wait", "--text", "Outer"}, {"wait", "--fn", "where"},
				} {
					p.fails("frame_not_accessible", read[0], append(read[1:], "--frame", frame)...)
				}
			}
			Lacks(t, p.raw("read")+p.raw("snapshot"), "Inner")
		}},
	})
}
