package conformance_test

import (
	"fmt"
	"strings"
	"testing"

	. "abg/testbed/driver"
)

// virtualGrid draws the rows in view of 150. Every third reads the same.
const virtualGrid = `<h1>Stock</h1><div role="grid" aria-rowcount="151"><div role="row"><b role="columnheader">Item</b></div>
	<div id="port" style="height: 300px; overflow: auto"><div id="rows" style="position: relative; height: 3000px"></div></div></div><p>Footer</p>
	<script>(port.onscroll = () => rows.innerHTML = Array.from({length: 17}, (_, i) => i + Math.floor(port.scrollTop / 20)).filter(n => n < 150).map(n =>
		'<div role=row style="position: absolute; height: 20px; top: ' + n * 20 + 'px"><span role=gridcell>' + (n % 3 ? "Row " + n : "Same") + '</span></div>').join(""))()</script>`

func TestLists(t *testing.T) {
	inOneTab(t, map[string]scenario{
		"a virtual grid": {virtualGrid, func(t *testing.T, p tab) {
			var want []string
			for n := range 150 {
				want = append(want, map[bool]string{true: "Same", false: fmt.Sprint("Row ", n)}[n%3 == 0])
			}
			p.Eval("port.scrollTop = 500")
			Equal(t, p.ok("table").At("unread"), `["scroll"]`)
			Equal(t, p.raw("table", "--scroll", "--format", "csv"), "Item\n"+strings.Join(want, "\n"))
			Equal(t, p.raw("read", "--scroll"), "# Stock\n\n| Item |\n| --- |\n| "+strings.Join(want, " |\n| ")+" |\n\nFooter")
			p.says("port.scrollTop", 500)
		}},

		"an endless list stops at the limit": {`<ul id="list"></ul><p id="more">Loading…</p><script>let n = 0
			new IntersectionObserver(all => all.at(-1).isIntersecting && setTimeout(() => {
				for (let i = 0; i < 60; i++) list.insertAdjacentHTML("beforeend", "<li>Post " + ++n)
			}, 100)).observe(more)</script>`, func(t *testing.T, p tab) {
			result := p.ok("read", "--scroll", "--max-chars", "1500")
			Equal(t, []any{result.At("truncated"), result.At("unread")}, `[true,["scroll"]]`)
			lines := strings.Split(strings.TrimSpace(result.At("markdown").String()), "\n")
			Equal(t, []any{len(lines) > 120, lines[len(lines)-2]}, []any{true, fmt.Sprint("- Post ", len(lines)-1)})
			p.says("scrollY", 0)
		}},

		"sections that fade in": {`<style>section { height: 900px; opacity: 0; transition: opacity .2s } .in { opacity: 1 }</style>
			<section>One</section><section>Two</section><section>Three</section><p style="opacity: 0">PLANT</p><script>
			const watcher = new IntersectionObserver(all => all.forEach(({target, isIntersecting}) => target.classList.toggle("in", isIntersecting)))
			document.querySelectorAll("section").forEach(each => watcher.observe(each))</script>`, func(t *testing.T, p tab) {
			Equal(t, p.ok("read").At("unread"), `["scroll"]`)
			result := p.ok("read", "--scroll")
			Equal(t, []any{result.At("markdown"), result.At("unread")}, []any{"One\n\nTwo\n\nThree", nil})
		}},

		"fixed content and two tables": {`<p style="position: fixed; right: 0">Save</p><table><tr><th>A<th>B<tr><td>1<td>2</table><table><tr><th>C<th>D</table>
			<p style="margin-top: 2000px">Save</p>`, func(t *testing.T, p tab) {
			Equal(t, p.raw("read", "--scroll"), p.raw("read"))
		}},

		"finding by row": {`<table ondblclick="hits.push('twice')"><tr><td>Order 88<td><button id="a">Ship</button><tr><td>Order 8 is late<span hidden>PLANT</span><td><button id="b">Ship</button></table>
			<div id="cards"><div><h3>Kettle</h3><p><button id="c">Buy</button></div><div><h3>Teapot</h3><p><button id="d">Buy</button></div><div><h3>Cup</h3><p>Sold out</div></div>
			<div><div class="card"><b>Job 1</b></div><div class="card"><b>Job 2</b><a href="#">Stop</a></div></div>
			<div><div class="tile"><div>Plan A</div><div><a id="e" href="#">Pick</a></div></div><div class="tile"><div>Plan B</div><div><a href="#">Pick</a></div></div></div>
			<div><div class="item"><a href="#">Jug</a></div><div class="item"><a href="#">Tray</a><button>Add</button></div></div>
			<form><div class="field">Markdown <textarea placeholder="Note"></textarea></div><div class="field footer"><button>Send note</button></div></form>
			<form><div class="field">Markdown <textarea placeholder="Note"></textarea></div><div class="field footer"><button>Send reply</button></div></form>
			<script>hits = []; onclick = event => event.detail < 2 && hits.push(event.target.id)</script>`, func(t *testing.T, p tab) {
			candidates := p.fails("ambiguous_selector", "find text", "Ship", "click").At("candidates")
			Equal(t, []any{candidates.At(0, "row"), candidates.At(1, "row")}, []string{"Order 88", "Order 8 is late"})
			p.ok("find text", "Ship", "click", "--row", "Order 8")
			p.ok("find role", "button", "dblclick", "--row", "order 88")
			p.ok("find role", "button", "click", "--row", "Teapot")
			p.ok("find first", "button", "click", "--within", "#cards")
			p.ok("find text", "Pick", "click", "--row", "Plan A")
			p.says("hits", `["b","a","twice","d","c","e"]`)
			Equal(t, p.ok("find text", "Stop", "--row", "Job 1").At("count"), 0)
			Equal(t, p.ok("find role", "button", "--row", "Cup").At("count"), 0)
			Equal(t, p.ok("find role", "button", "--row", "Jug").At("count"), 0)
			p.ok("find placeholder", "Note", "fill", "--value", "Yes", "--row", "Send reply")
			p.says("[...document.querySelectorAll('textarea')].map(field => field.value)", `["","Yes"]`)
			Equal(t, p.ok("find role", "button", "--within", p.ok("find first", "table").At("matches", 0, "ref").String()).At("count"), 2)
			p.fails("element_not_found", "find role", "button", "--within", "#missing")
		}},
	})
}
