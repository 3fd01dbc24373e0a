package driven

import (
	"fmt"
	"strings"
	"testing"

	. "abg/testbed/driver"
)

func BenchmarkLongFill(b *testing.B) {
	u := NewUser(b)
	tab, ref := u.Shared(`<textarea id="area"></textarea>`)
	u.Flip(tab, "#ask-before-write")
	fill := func(lines int) func() {
		text := strings.Repeat("A line of a long text, with a few words in it.\n", lines)
		file := WriteFile(b, fmt.Sprint(lines), text)
		return func() {
			tab.Eval("area.value = ''")
			u.Abg.OK("fill", ref, "--selector", "#area", "--text-file", file)
			Equal(b, tab.Eval("area.value.length"), len(text))
		}
	}
	ms := byTurns(5, fill(20_000), fill(2000))
	judge(b, 1.5, ms[0]/ms[1]/10, "Fill of a textarea with 20,000 lines (%.0f ms): time for each line against that at 2,000", ms[0])
}
