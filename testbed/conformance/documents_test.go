package conformance_test

import (
	"io"
	"net/http"
	"testing"

	. "abg/testbed/driver"
)

func serving(p tab, status int, body string, headers ...string) string {
	return p.Site.Handler(func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})
}

func TestWhatIsNoOrdinaryPage(t *testing.T) {
	inOneTab(t, map[string]scenario{
		"a PDF, XML and JSON": {"Start", func(t *testing.T, p tab) {
			const pdf = "%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n" +
				"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj\ntrailer<</Root 1 0 R>>"
			p.ok("navigate", serving(p, 200, pdf, "Content-Type", "application/pdf"))
			Contains(t, p.fails("page_unavailable", "read").At("message"), "PDF")
			p.ok("navigate", serving(p, 200, `<feed><item>Tea</item><link><![CDATA[Pot]]></link></feed>`, "Content-Type", "application/xml"))
			Contains(t, p.raw("read"), "<item>Tea</item>", "Pot")
			p.ok("navigate", serving(p, 200, `{"tea":1}`, "Content-Type", "application/json"))
			if p.Firefox() == nil {
				Contains(t, p.raw("read"), `{"tea":1}`)
			} else {
				Contains(t, p.fails("page_unavailable", "read").At("message"), "JSON viewer")
			}
			p.ok("navigate", p.Site.Page("Back"))
		}},

		"an address that asks for a sign-in": {"Start", func(t *testing.T, p tab) {
			locked := serving(p, 401, "No", "WWW-Authenticate", `Basic realm="Staff"`)
			g, ref := p.Abg, p.ref
			// In Chrome the prompt is an error page, which ends a share that the user has made.
			if p.Firefox() == nil {
				g = NewGateway(t)
				ref = g.Raw("launch", p.Site.Page("Start"), "--headless", "--timeout", "60000")
			}
			Contains(t, g.Fails("navigation_failed", "navigate", ref, locked).At("message"), "wants a sign-in")
			g.OK("navigate", ref, p.Site.Page("Elsewhere"))
			Equal(t, g.Raw("read", ref), "Elsewhere")
		}},

		"an address that is a download": {"Start", func(t *testing.T, p tab) {
			file := serving(p, 200, "1,2", "Content-Type", "text/csv", "Content-Disposition", "attachment; filename=sums.csv")
			Contains(t, p.Abg.Fails("navigation_failed", "navigate", p.ref, file).At("hint"), "abg download")
			Equal(t, ReadFile(t, p.ok("download", "--wait").At("downloads", -1, "path").String()), "1,2")
		}},

		"a sandboxed frame that the page wrote": {`<iframe sandbox srcdoc="<p>Dear Ada<p hidden>PLANT</p><input type=password value=hunter2hunter2>"></iframe>`, func(t *testing.T, p tab) {
			Contains(t, p.raw("read"), "--frame")
			Equal(t, p.raw("read", "--frame", p.ok("frames").At("frames", -1, "ref").String()), "Dear Ada\n\n[textbox \"Dear Ada\" secret=filled]")
		}},

		"pictures and scrollers": {`<body style="margin: 0"><div style="position: fixed; inset: 0; overflow: auto"><canvas id="art" width="300" height="150" style="width: 100px"></canvas>
			<div style="height: 100px; overflow: auto"><p id="tall" style="height: 900px; margin: 0; width: 50px; background: blue"></p></div>
			<p style="height: 3000px; margin: 0; background: red"></p></div>`, func(t *testing.T, p tab) {
			if p.lacks("screenshot", "--full-page") {
				return
			}
			Contains(t, p.ok("screenshot", "--full-page").At("warning"), "scroller")
			Contains(t, p.ok("screenshot", "--selector", "#tall").At("warning"), "cut")
			cut := p.Abg.Screenshot(p.ref, "--selector", "#tall")
			Equal(t, []any{cut.Bounds().Dy(), cut.Colour(20, 2), cut.Colour(20, 97)}, []any{100, "#0000ff", "#0000ff"})
			own := p.ok("screenshot", "--selector", "#art", "--natural-size")
			Equal(t, []any{own.At("width"), own.At("height"), own.At("warning")}, "[300,150,null]")
			p.fails("invalid_argument", "screenshot", "--selector", "#tall", "--natural-size")
		}},
	})
}
