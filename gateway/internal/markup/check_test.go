package markup

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzAnIssueIsWhereItSaysItIs(f *testing.F) {
	const seed = "日本語\n<a href=“x” title='y>z</a> <!-- <b -->\n[caption id=\"1][gallery]text[/other]"
	f.Add(seed)
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return // It comes from JSON.
		}
		issues, _ := Check(text, nil)
		var places []string
		for _, issue := range issues {
			places = append(places, fmt.Sprintf("%s %d:%d", issue.Rule, issue.Line, issue.Column))
			byOffset := string([]rune(text)[issue.Offset:])
			byLine := string([]rune(strings.Split(text, "\n")[issue.Line-1])[issue.Column-1:])
			if !strings.HasPrefix(byOffset, issue.Excerpt) || !strings.HasPrefix(byLine, issue.Excerpt) {
				t.Errorf("%+v", issue)
			}
		}
		if got := strings.Join(places, ", "); text == seed && got != "html-attrs 2:9, shortcodes 3:1, shortcodes 3:13, shortcodes 3:29" {
			t.Errorf("the seed has the issues %s", got)
		}
	})
}
