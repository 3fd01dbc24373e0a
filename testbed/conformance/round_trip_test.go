package conformance_test

import (
	"cmp"
	"fmt"
	"html"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "abg/testbed/driver"
)

// A draft is a generated page with secrets in it, and a field whose text may quote them.
type draft struct {
	html, text string
	// secrets must never be shown. quoted says whether the text has one.
	secrets []string
	quoted  bool
}

// harmless is text that only looks as if it should be masked.
var harmless = []string{
	"enabled", "Backups are on.", "the token has expired", "https://a.test/issues?state=open&page=2", "REDACTED", dots, "?token=REDACTED",
	"4111111111111112", "token = nextToken()", "/commit/9f86d081884c7d659a2feaa0c55ad015a3bf4f1b", "<b>&amp;</b>", "日本語", "737", `"quoted" \n`,
}

func newDraft(random *rand.Rand) draft {
	word := func(alphabet string, length int) string {
		letters := []rune(alphabet)
		drawn := make([]rune, length)
		for i := range drawn {
			drawn[i] = letters[random.IntN(len(letters))]
		}
		return string(drawn)
	}
	const alphanumeric = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789"
	password, token := word(alphanumeric, 6)+word(`&"<é%+/\'`, 2)+word(alphanumeric, 2), word(alphanumeric, 20)+"a1b2"
	card := []string{"4111 1111 1111 1111", "5555-5555-5555-4444", "378282246310005"}[random.IntN(3)]
	d := draft{secrets: []string{password[:6], token[:12], card[:9]}}

	words := make([]string, 2+random.IntN(6))
	for i := range words {
		words[i] = harmless[random.IntN(len(harmless))]
	}
	if d.quoted = random.IntN(2) == 0; d.quoted {
		quotes := []string{password, card, "https://a.test/in?token=" + token, "API_KEY=" + token, `{"secret": "` + token + `"}`}
		words = slices.Insert(words, random.IntN(len(words)), quotes[random.IntN(len(quotes))])
	}
	d.text = strings.Join(words, " ")
	text := html.EscapeString(d.text)
	parts := []string{
		[]string{`<textarea id=draft>` + text + `</textarea>`, `<input id=draft value="` + text + `">`, `<div id=draft contenteditable>` + text + `</div>`}[random.IntN(3)],
		`<input type=password value="` + html.EscapeString(password) + `">`, `<input type=hidden name=mfa_status value=enabled>`,
		`<input type=hidden name=csrf_token value=` + token + `>`, `<a href="/reset?token=` + token + `">Reset</a>`, `<label>Carte <input value="` + card + `"></label>`,
	}
	random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
	d.html = "<div>" + strings.Join(parts, "</div><div>") + "</div>"
	return d
}

func TestReadingEditingAndWritingBackChangesNothingElse(t *testing.T) {
	t.Parallel()
	const pages = 16
	const (
		draftText = "(draft.value ?? draft.textContent.replaceAll('\u00a0', ' '))"
		others    = "[...document.querySelectorAll('input:not(#draft)')].map(field => field.value)"
	)
	random, open := Seeded(t), oneTab(t, Options{})
	for i := range pages {
		d, atStart := newDraft(random), random.IntN(2) == 0
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Log(d.html)
			p := open(t, d.html)
			edited := func(text string) string { return map[bool]string{true: "Re: " + text, false: text + " Done."}[atStart] }
			before := p.Eval(others)
			read := p.ok("get editable-value", "#draft")
			written := p.start("fill", "--selector", "#draft", "--value", edited(read.At("value").String())).Result()
			Equal(t, read.At("masked").Value != nil, d.quoted)
			if d.quoted {
				written.Fails("masked_text")
				p.says(draftText, d.text)
			} else {
				Equal(t, written.OK().At("valueChanged"), nil)
				p.says(draftText, edited(d.text))
			}
			p.says(others, before)
			shown := read.String() + cmp.Or(written.Stdout, written.Stderr) + p.raw("snapshot") + p.raw("read", "--format", []string{"html", "markdown"}[i%2])
			Lacks(t, shown, d.secrets...)
		})
	}
}
