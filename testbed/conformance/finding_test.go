package conformance_test

import (
	"testing"

	. "abg/testbed/driver"
)

const states = `<p id="shown">Shown</p><p id="none" hidden>No</p><p id="ghost" style="visibility: hidden">No</p>
	<button id="on">On</button><button id="off" disabled>Off</button><fieldset disabled><input id="inside"></fieldset>
	<div aria-disabled="true"><a id="aria" href="/">Link</a></div><label id="label"><input id="box" type="checkbox"> Terms</label>
	<input id="radio" type="radio" checked><div id="switch" role="switch" aria-checked="true">Dark</div>
	<div id="mixed" role="checkbox" aria-checked="mixed">All</div>`

const shop = `<h1>Shop</h1><button id="save"><b>Save</b></button><button id="draft">Save draft</button><button id="shout">SAVE</button>
	<button hidden>Save</button><p style="opacity: 0">Planted</p><label>Email <input id="email"></label>
	<input id="search" placeholder="Search products"><label><input id="news" type="checkbox"> News</label>
	<div data-testid="total">12 <i>euros</i> (a+b)</div><ul><li>One<li>Two<li>Three</ul><a href="#1">More</a> <a href="#2">More</a>
	<script>log = []; for (const type of ["click", "mouseover"]) addEventListener(type, e => log.push(type + " " + e.target.closest("[id]")?.id))</script>`

func TestFinding(t *testing.T) {
	inOneTab(t, map[string]scenario{
		"visible, enabled and checked": {states, func(t *testing.T, p tab) {
			for command, answers := range map[string]map[string]bool{
				"is-visible": {"#shown": true, "p": true, "#none": false, "#ghost": false, "#missing": false},
				"is-enabled": {"#on": true, "#off": false, "#inside": false, "#aria": false},
				"is-checked": {"#box": false, "#label": false, "#radio": true, "#switch": true, "#mixed": false},
			} {
				for selector, want := range answers {
					Equal(t, []any{command, selector, p.ok(command, "--selector", selector).At("value").Value}, []any{command, selector, want})
				}
				p.fails("invalid_selector", command, "--selector", "a[")
				p.fails("invalid_argument", command)
			}
			p.Click("#box")
			Equal(t, p.raw("is-checked", "--selector", "#label"), "true")
			p.fails("element_not_found", "is-enabled", "--selector", "#missing")
			p.fails("ambiguous_selector", "is-enabled", "--selector", "button")
			p.fails("invalid_argument", "is-checked", "--selector", "#shown")
			ref := p.refOf("On")
			p.Eval("on.remove()")
			Equal(t, p.raw("is-visible", "--ref", ref), "false")
			p.fails("stale_ref", "is-enabled", "--ref", ref)
		}},

		"matches": {shop, func(t *testing.T, p tab) {
			for _, c := range []struct {
				by   string
				args []string
				want string
			}{
				{"role", []string{"button"}, `["Save","Save draft","SAVE"]`},
				{"role", []string{"button", "--name", "Save"}, `["Save"]`},
				{"role", []string{"button", "--name", "save"}, `["Save","SAVE"]`},
				{"role", []string{"button", "--name", "draft"}, `["Save draft"]`},
				{"role", []string{"button", "--name", "draft", "--exact"}, `[]`},
				{"role", []string{"listitem", "--name", "Two"}, `["Two"]`},
				{"text", []string{"Save"}, `["Save"]`},
				{"text", []string{"12 euros (a+"}, `["12 euros (a+b)"]`},
				{"text", []string{"Sa.e|["}, `[]`},
				{"text", []string{"Planted"}, `[]`},
				{"label", []string{"mail"}, `["Email"]`},
				{"placeholder", []string{"Search"}, `["Search products"]`},
				{"testid", []string{"total"}, `["12 euros (a+b)"]`},
				{"first", []string{"li"}, `["One"]`},
				{"last", []string{"li"}, `["Three"]`},
				{"nth", []string{"1", "li"}, `["Two"]`},
				{"nth", []string{"3", "li"}, `[]`},
			} {
				found := p.ok("find "+c.by, c.args...)
				Equal(t, column(found.At("matches"), "name"), c.want)
				Equal(t, found.At("count"), len(found.At("matches").List()))
			}
			Equal(t, p.ok("find text", "Save").At("matches", 0, "role"), "button")
			p.says("log", "[]")
		}},

		"actions": {shop, func(t *testing.T, p tab) {
			p.ok("find role", "button", "click", "--name", "Save")
			p.ok("find text", "draft", "hover")
			p.says("log", `["mouseover save","click save","mouseover draft"]`)
			p.ok("find label", "Email", "fill", "--value", "ada@example.test")
			p.says("email.value", "ada@example.test")
			p.ok("find placeholder", "Search", "focus")
			p.says("document.activeElement.id", "search")
			p.ok("find label", "News", "check")
			p.says("news.checked", true)
			p.ok("find last", "input", "uncheck")
			p.says("news.checked", false)
			Equal(t, p.raw("find nth", "2", "li", "text"), "Three")
			Equal(t, p.ok("find testid", "total", "text").At("value"), "12 euros (a+b)")
			late := p.start("find text", "Pay now", "click")
			p.Eval(`document.body.insertAdjacentHTML("beforeend", "<button onclick='window.paid = 1'>Pay now</button>")`)
			late.Result().OK()
			p.says("paid", 1)
		}},

		"refusals": {shop, func(t *testing.T, p tab) {
			Equal(t, len(p.fails("ambiguous_selector", "find text", "More", "click").At("candidates").List()), 2)
			p.fails("element_not_found", "find text", "Planted", "click")
			p.fails("element_not_editable", "find role", "heading", "fill", "--value", "x")
			p.fails("invalid_selector", "find first", "li[", "click")
			for _, args := range [][]string{
				{"find colour", "red"}, {"find text", " "}, {"find text", "Save", "press"}, {"find text", "Save", "--name", "x"},
				{"find label", "Email", "fill"}, {"find label", "Email", "click", "--value", "x"}, {"find text", "Save", "--observe"},
				{"find nth", "one", "li"}, {"find nth", "-1", "li"}, {"find nth", "0"},
			} {
				p.fails("invalid_argument", args[0], args[1:]...)
			}
			p.says("log", "[]")
		}},

		"through a closed shadow root": {components, func(t *testing.T, p tab) {
			p.ok("find text", "Light text", "click")
			p.ok("find label", "Note", "fill", "--value", "deep")
			p.says("log", `["clicked","deep"]`)
			Equal(t, p.ok("find text", "Unslotted").At("count"), 0)
		}},

		"describe": {shop + `<div style="cursor: pointer" onclick="log.push('card')">Card</div>
			<canvas style="position: absolute; left: 400px; top: 300px" width="200" height="100"></canvas>`, func(t *testing.T, p tab) {
			elements := p.ok("describe").At("elements")
			Equal(t, column(elements, "name"), `["Save","Save draft","SAVE","Email","Search products","News","More","More","Card"]`)
			for _, element := range elements.List() {
				p.says(`[...document.querySelectorAll(`+Quote(element.At("selector").String())+`)].map(e => Math.floor(e.getBoundingClientRect().x))`,
					[]int{element.At("box", "x").Int()})
			}
			p.ok("click", "--id", elements.At(-1, "id").String())
			Contains(t, p.Eval("log"), "card")
			Equal(t, p.ok("describe", "--selector", "canvas", "--grid", "2x1").At("grid"),
				`[{"column":0,"row":0,"x":450,"y":350},{"column":1,"row":0,"x":550,"y":350}]`)
			grid := p.ok("describe", "--grid", "10x10").At("grid")
			Equal(t, []int{len(grid.List()), grid.At(-1, "x").Int()}, p.Eval("[100, Math.round(innerWidth * 0.95)]"))
			Equal(t, p.ok("describe", "--max-chars", "1").At("nextOffset"), 1)
			for _, bad := range []string{"10", "0x5", "axb", "51x1", "-1x2", "2x2x2", ""} {
				p.fails("invalid_argument", "describe", "--grid", bad)
			}
		}},
	})
}

func TestAnActionOfFindIsAWriteOfItsOwn(t *testing.T) {
	t.Parallel()
	user := NewUser(t)
	page, ref := user.Shared(shop)
	denied := user.Abg.Start("find", "text", ref, "Save draft", "click")
	Contains(t, user.Answer("#deny"), "Save draft")
	denied.Result().Fails("approval_denied")
	Lacks(t, page.Eval("log"), "draft", "click") // The browser's own pointer may rest on the page.
	user.Allowed("find", "label", ref, "Email", "fill", "--value", "private words").OK()
	Equal(t, page.Eval("email.value"), "private words")
	rows := user.Abg.OK("audit")
	Equal(t, rows.Where("action", "click").At(0, "approval", "outcome"), "denied")
	Equal(t, rows.Where("action", "fill").At(0, "outcome"), "ok")
	Lacks(t, rows, "private words")
}

// column lists one key of each item.
func column(items JSON, key string) []string {
	values := []string{}
	for _, item := range items.List() {
		values = append(values, item.At(key).String())
	}
	return values
}
