package conformance_test

import (
	"encoding/csv"
	"strings"
	"testing"

	. "abg/testbed/driver"
)

func TestExtracting(t *testing.T) {
	inOneTab(t, map[string]scenario{
		"a table with spans": {`<table><thead><tr><th rowspan="2">Tea<th colspan="2">Price<tr><th>S<th>L</thead>
			<tr><th rowspan="2">Green<td>1<td>2<span hidden>PLANT</span><tr><td colspan="2">a|b<br>c<tr hidden><td>PLANT
			<tr><td><img alt="Black" width="20" height="20"><td><input value="3"><td><input type="checkbox" checked><tr><td>Short</table>`,
			func(t *testing.T, p tab) {
				Equal(t, p.ok("table"), `{"headers":["Tea","Price / S","Price / L"],"hiddenOmitted":2,"rowCount":4,`+
					`"rows":[["Green","1","2"],["Green","a|b\nc","a|b\nc"],["Black","3","[x]"],["Short","",""]]}`)
				Equal(t, p.ok("table", "--format", "markdown").At("markdown"), "| Tea | Price / S | Price / L |\n| --- | --- | --- |\n"+
					"| Green | 1 | 2 |\n| Green | a\\|b<br>c | a\\|b<br>c |\n| Black | 3 | [x] |\n| Short |  |  |\n")
				part := p.ok("table", "--format", "csv", "--offset", "2", "--max-chars", "1")
				Equal(t, []any{part.At("csv").Value, part.At("nextOffset").Value}, []any{"Tea,Price / S,Price / L\nBlack,3,[x]\n", 3})
				Equal(t, p.ok("table", "--offset", "99").At("rows"), "[]")
				p.fails("invalid_argument", "table", "--format", "xlsx")
			}},

		"an ARIA grid, and several tables": {`<div role="grid" aria-label="People"><div role="row"><b role="columnheader">Name</b><b role="columnheader">Age</b></div>
			<div role="rowgroup"><div role="row"><span role="gridcell">Ada</span><span role="gridcell">36</span></div></div></div>
			<section><table><tr><td>a<td>b</table></section><p>No table</p><table id="empty" style="width: 9px; height: 9px"></table>`,
			func(t *testing.T, p tab) {
				candidates := p.fails("ambiguous_selector", "table").At("candidates")
				Equal(t, column(candidates, "name"), `["People","a b"]`)
				Equal(t, p.ok("table", "--ref", candidates.At(0, "ref").String()), `{"headers":["Name","Age"],"rowCount":1,"rows":[["Ada","36"]]}`)
				Equal(t, p.ok("table", "--selector", "section"), `{"headers":[],"rowCount":1,"rows":[["a","b"]]}`)
				Equal(t, p.ok("table", "--selector", "#empty"), `{"headers":[],"rowCount":0,"rows":[]}`)
				p.fails("element_not_found", "table", "--selector", "p")
			}},

		"a CSV cell is never a formula": {`<table><tr><th>=head<tr><td>=1+1<tr><td>+A1<tr><td>-2+3<tr><td>@SUM(A1)<tr><td>＝1
			<tr><td>&#x200b;=1<tr><td>a;=1<tr><td>-12.5<tr><td>say "hi", twice</table>`,
			func(t *testing.T, p tab) {
				rows, err := csv.NewReader(strings.NewReader(p.raw("table", "--format", "csv"))).ReadAll()
				Check(t, err)
				Equal(t, rows, [][]string{{"'=head"}, {"'=1+1"}, {"'+A1"}, {"'-2+3"}, {"'@SUM(A1)"}, {"'＝1"}, {"'\u200b=1"}, {"a;'=1"}, {"-12.5"}, {`say "hi", twice`}})
			}},

		"nor is it where a semicolon separates cells": {`<table><tr><th>sep=x<th>b<tr><td>a<td>b<br>=1<tr><td>-1<td>5+SUM(A1)<tr><td>-1<td>5</table>`,
			func(t *testing.T, p tab) {
				Equal(t, p.raw("table", "--format", "csv"), "'sep=x,b\na,\"b\n'=1\"\n'-1,5+SUM(A1)\n-1,5")
			}},

		"spans that would fill the memory": {"<table>" + strings.Repeat(`<tr><td colspan="1000" rowspan="0">x`, 100) + "</table>", func(_ *testing.T, p tab) {
			p.Abg.Fails("too_large", "table", p.ref)
		}},

		"validate editable": {`<textarea id="post"></textarea><div id="rich" contenteditable>Fine [b]bold[/b] &lt;a href=“x”&gt;</div><p>Prose</p>`,
			func(t *testing.T, p tab) {
				issuesOf := func(text string, flags ...string) JSON {
					p.Eval("post.value = " + Quote(text))
					result := p.ok("validate editable", append(flags, "--selector", "#post")...)
					Equal(t, result.At("valid"), len(result.At("issues").List()) == 0)
					return result.At("issues")
				}
				for text, offsets := range map[string]string{
					`<a href="x" title='it"s' hidden>“Hi”</a> [gallery ids="1"] [b]x[/b] [hr /] a[i] [1] [link](x) [[b]] 1 < 2`: `[]`,
					`<a href="x>y</a> <b class="z">`: `["8"]`,
					`<a href="x”>y</a>`:              `["10"]`,
					`<a href=x">`:                    `["9"]`,
					`[row][col]x[/row]`:              `["5"]`,
					`x[/col] [box]`:                  `["1","8"]`,
					`[box a=“1”][/box]`:              `["7"]`,
				} {
					Equal(t, []any{text, JSON{Value: column(issuesOf(text), "offset")}.String()}, []any{text, offsets})
				}
				const both = "日本語\n <img alt=“x”> [box]"
				Equal(t, column(issuesOf(both), "rule"), `["html-attrs","shortcodes"]`)
				Equal(t, column(issuesOf(both, "--rules", "shortcodes"), "excerpt"), `["[box]"]`)
				issue := issuesOf(both, "--rules", "html-attrs").At(-1)
				Equal(t, []int{issue.At("offset").Int(), issue.At("line").Int(), issue.At("column").Int()}, []int{14, 2, 11})
				Equal(t, p.raw("validate editable", "--selector", "#rich"), "false")

				p.fails("element_not_found", "validate editable", "--selection")
				p.Eval("getSelection().setBaseAndExtent(rich.firstChild, 0, rich.firstChild, 16)")
				Equal(t, p.raw("validate editable", "--selection"), "true")
				p.Eval("post.focus(); post.setSelectionRange(19, 24)")
				Equal(t, column(p.ok("validate editable", "--selection").At("issues"), "offset"), `["0"]`)

				p.fails("element_not_editable", "validate editable", "--selector", "p")
				p.fails("invalid_argument", "validate editable")
				p.fails("invalid_argument", "validate editable", "--selection", "--selector", "#post")
				p.fails("invalid_argument", "validate editable", "--selection", "--rules", "spelling")
			}},
	})
}
