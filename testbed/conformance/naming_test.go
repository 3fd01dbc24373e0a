package conformance_test

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/runtime"

	. "abg/testbed/driver"
)

// In each of these, the element with the attribute `it` is compared.
var namedElements = []string{
	`<button it>  Plain
		text </button>`,
	`<button it aria-label="Label" title="Title">Text</button>`,
	`<button it aria-label=" ">Blank label</button>`,
	`<button it title="Only a title"></button>`,
	`<button it aria-labelledby="a2 missing a1" aria-label="No">Text</button><i id="a1">One</i><i id="a2" hidden>Two <b>more</b></i>`,
	`<button it id="self" aria-labelledby="self file" aria-label="Delete">X</button><i id="file">notes.txt</i>`,
	`<button it aria-labelledby="missing">Fallback</button>`,
	`<button it aria-labelledby="titled"></button><i id="titled" title="From a title"></i>`,
	`<button it>In<b>line</b><div>block</div>end<br>line</button>`,
	`<button it>Save <span aria-hidden="true">icon</span><span hidden>no</span><span style="visibility: hidden">no</span></button>`,
	`<button it><img alt="Picture" width="9" height="9"> and <span aria-label="label">text</span></button>`,
	`<button it><svg width="9" height="9"><title>Drawing</title></svg></button>`,
	`<button it><span aria-labelledby="far">x</span></button><i id="far">Far away</i>`,
	`<style>.next::before { content: "Go " } .next::after { content: " on" }</style><button it class="next"></button>`,
	`<style>.star::before { content: "*" / "Favourite" }</style><button it class="star"></button>`,
	`<style>.plus::before { content: "Add" }</style><button it><i class="plus"></i></button>`,
	`<style>.up::before { content: "Go " } .up::after { content: " now" }</style><button it class="up">up</button>`,
	`<label><input it type="checkbox"> Flash <span role="listbox"><i role="option" aria-selected="true">twice</i><i role="option">never</i></span></label>`,
	`<label><input it type="checkbox"> Call <span role="textbox" aria-label="no">Ada</span></label>`,
	`<input id="agree" type="checkbox"><label for="agree">Agree</label><button it aria-labelledby="agree">X</button>`,
	`<a it href="/">See <img alt="the map" src="/missing" width="0" height="0"></a>`, `<input it type="image" title="Titled">`,
	`<button it><span style="position: absolute; clip: rect(0 0 0 0)">For screen readers</span></button>`,
	`<label for="labelled">From a label</label><button it id="labelled">Text</button>`,
	`<a it href="/">Link <code>code</code></a>`,
	`<a it href="/"><img width="9" height="9" title="Titled picture"></a>`,
	`<a it href="/" role="button">Link as button</a>`,
	`<a it href="/" role="presentation">Still a link</a>`,
	`<div it role="unknown TAB">Second role</div>`,
	`<svg width="40" height="20"><a it href="/"><text y="15">Drawn</text></a></svg>`,
	`<label>Wrapped <input it value="no"></label>`,
	`<label for="twice">First</label><input it id="twice"><label for="twice">second</label>`,
	`<input it placeholder="Placeholder">`,
	`<input it title="Title" placeholder="Placeholder">`,
	`<label><input it type="checkbox"> Repeat <input value="3"> times <select><option>a<option selected>daily</select></label>`,
	`<label><input it type="checkbox"> Volume <span role="slider" aria-valuenow="3" aria-valuetext="low">x</span></label>`,
	`<label><input it type="radio"> Radio</label>`,
	`<input it type="submit">`, `<input it type="reset">`, `<input it type="button" value="Value">`, `<input it type="image" alt="Send">`,
	`<input it type="search" aria-label="Find">`, `<input it type="number" aria-label="Count">`, `<input it type="range" aria-label="Level">`,
	`<input it type="email" aria-label="Mail">`, `<input it type="password" aria-label="Key">`,
	`<input it list="teas" aria-label="Tea"><datalist id="teas"><option>Green</datalist>`,
	`<input it type="checkbox" role="switch" aria-label="Dark">`,
	`<label>Notes <textarea it>no</textarea></label>`,
	`<label>Size <select it><option>S</select></label>`, `<select it multiple aria-label="Many"><option>S</select>`,
	`<div it role="textbox" contenteditable aria-placeholder="Write">text</div>`,
	`<h3 it>Heading <a href="/">with a link</a></h3>`,
	`<img it alt="Alt" title="Title" width="9" height="9">`, `<svg it role="img" width="9" height="9"><title>Chart</title></svg>`,
	`<fieldset it><legend>Legend</legend>x</fieldset>`,
	`<table it><caption>Caption</caption><tr><th>a<th>b<tr><td>1<td>2</table>`,
	`<table><tr><th it>Column<th>b<tr><td>1<td>2</table>`, `<table><tr><th>a<th>b<tr><th it>Row<td>2</table>`,
	`<table><tr><th>a<th>b<tr><th it scope="row">Scoped<th>2</table>`, `<table role="grid"><tr><th>a<tr><td it>Grid cell</table>`,
	`<nav it aria-label="Main">x</nav>`, `<section it aria-label="Part">x</section>`, `<form it aria-label="Order">x</form>`,
	`<search it aria-label="Site">x</search>`, `<aside it aria-label="Aside">x</aside>`, `<header it aria-label="Top">x</header>`,
	`<article><header it aria-label="Of an article">x</header></article>`,
	`<dialog it open aria-labelledby="question" style="position: static"><h2 id="question">Sure?</h2></dialog>`,
	`<label>Upload <progress it value="1" max="2"></progress></label>`, `<label>Fuel <meter it value="0.5"></meter></label>`,
	`<label>Sum <output it>3</output></label>`,
	`<div role="menu"><div it role="menuitem">Open</div></div>`, `<div role="listbox"><div it role="option">Choice</div></div>`,
	`<ul role="tree"><li it role="treeitem">Folder<ul role="group"><li role="treeitem">File</ul></ul>`,
	`<div it role="button"><template shadowrootmode="open">Shadow <slot></slot></template>and light</div>`,
}

// Chromium's accessibility tree is the reference, for every browser.
func TestRolesAndNames(t *testing.T) {
	inOneBrowser(t, map[string]scenario{
		"are those of the accessibility tree": {"<div class=case>" + strings.Join(namedElements, "</div><div class=case>") + "</div>", func(t *testing.T, p tab) {
			page, isChrome := p.Page.(*ChromePage)
			if !isChrome {
				page = NewChrome(t, NewGateway(t), Options{}).Open(t, p.Eval("location.href").String()).(*ChromePage)
			}
			for i, html := range namedElements {
				selector := ".case:nth-child(" + strconv.Itoa(i+1) + ") [it]"
				element := CDP(t, page.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: "document.querySelector(" + Quote(selector) + ")"})
				node := CDP(t, page.Session, accessibility.GetPartialAXTree, accessibility.GetPartialAXTreeParams{ObjectID: element.Result.ObjectID}).Nodes[0]
				var role, name string
				Check(t, json.Unmarshal(node.Role.Value, &role))
				Check(t, json.Unmarshal(node.Name.Value, &name))
				want := strings.Replace(role, "image", "img", 1) + ": " + strings.Join(strings.Fields(name), " ")
				ours := p.ok("snapshot", "--selector", selector).At("elements", 0)
				if got := ours.At("role").String() + ": " + ours.At("name").String(); got != want {
					t.Errorf("%s\ngot  %s\nwant %s", html, got, want)
				}
			}
		}},

		"leave out what may be planted": {`<style>a::after { content: "PLANT"; font-size: 0 }</style>
			<a href="/">Home<span style="position: absolute; left: -9999px">PLANT</span></a>`, func(t *testing.T, p tab) {
			Equal(t, p.raw("snapshot", "--compact"), `link "Home" @e1`)
		}},
	})
}
