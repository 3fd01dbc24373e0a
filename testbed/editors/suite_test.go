// Package editors_test reads and writes real editors from npm, in the browser that ABG_TEST_BROWSER names. Each
// editor's own model says what happened.
package editors_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "abg/testbed/driver"
)

// tab is a shared page, for a user who has switched write approval off.
type tab struct {
	*User
	Page
	t   *testing.T
	ref string
}

// sharedTab starts a browser, and returns a function that loads a page in its one shared tab.
func sharedTab(suite *testing.T) func(t *testing.T, html string) tab {
	user, asking := NewUser(suite), "#ask-before-write"
	if Kind() == "safari" {
		asking = "#auto-mode"
	}
	user.Flip(user.Visit("Settings"), asking)
	page, ref := user.Shared("Before the first page")
	return func(t *testing.T, html string) tab {
		p := tab{user.For(t), page.During(t), t, ref}
		p.ToFront()
		p.Navigate(p.Site.Page(html))
		return p
	}
}

// args allows for the seconds that some editors take over 5,000 lines on a busy machine.
func (p tab) args(command string, rest []string) []string {
	return slices.Concat(strings.Fields(command), []string{p.ref, "--timeout", "50000"}, rest)
}

func (p tab) ok(command string, rest ...string) JSON {
	p.t.Helper()
	return p.Abg.OK(p.args(command, rest)...)
}

func (p tab) fails(code, command string, rest ...string) JSON {
	p.t.Helper()
	return p.Abg.Fails(code, p.args(command, rest)...)
}

func (p tab) says(expression string, want any) {
	p.t.Helper()
	Equal(p.t, p.Eval(expression), want)
}

// leaves runs a write, which has to succeed with no reservation, and checks the editor's model.
func (p tab) leaves(model, command string, rest ...string) {
	p.t.Helper()
	Lacks(p.t, p.ok(command, rest...), "warning", "valueChanged")
	p.same(p.Eval("model()"), model)
}

// same shows only where long texts part.
func (p tab) same(value JSON, want string) {
	p.t.Helper()
	got, at := value.String(), 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	if from := max(0, at-20); got != want {
		p.t.Fatalf("from byte %d: got %.80q of %d bytes, want %.80q of %d", from, got[from:], len(got), want[from:], len(want))
	}
}

func (p tab) file(text string) string { return WriteFile(p.t, "text", text) }

// program is text that an editor would indent and close the brackets of, if it were typed.
func program(lines int) string {
	var text strings.Builder
	for i := 0; i < lines; i += 4 {
		fmt.Fprintf(&text, "if (a < %d && b) {\n    call(\"語\", [\n\n} // %d\n", i, i)
	}
	return strings.TrimSuffix(text.String(), "\n")
}
