package outline

import (
	"strings"
	"testing"
)

func TestEffects(t *testing.T) {
	for name, c := range map[string]struct {
		before, after, later, want string
		restless, hovered          bool
	}{
		"rows drawn again":       {before: `link "A" @e1;link "B" @e2`, after: `link "A" @e3;link "B" @e4;text "Saved"`, want: `+ text "Saved"`},
		"rows sorted":            {before: `link "A" @e1;link "B" @e2`, after: `link "B" @e3;link "A" @e4`, want: `- link "B" @e2;+ link "B" @e3`},
		"one more of a kind":     {before: `button "X" @e1`, after: `button "X" @e2;button "X" @e3`, want: `- button "X" @e1;+ button "X" @e2;+ button "X" @e3`},
		"a dialog shuts off":     {before: `button "Save" @e1`, after: `button "Save" inert;dialog "Sure?"`, want: `+ dialog "Sure?"`},
		"a count":                {before: `text "Cart 1"`, after: `text "Cart 2"`, want: `- text "Cart 1";+ text "Cart 2"`},
		"a state":                {before: `checkbox "A" @e1 unchecked`, after: `checkbox "A" @e1 checked`, want: `~ checkbox "A" @e1 checked`},
		"a clock":                {before: `text "10:30:01"`, after: `text "10:30:02"`, later: `text "10:30:03"`},
		"a time that was chosen": {before: `text "10:30"`, after: `text "10:31"`, later: `text "10:31"`, want: `- text "10:30";+ text "10:31"`},
		"a counter":              {before: `text "17 rows"`, after: `text "90 rows"`, later: `text "99 rows"`, restless: true},
		"a spinner":              {before: `text "⠋ Busy"`, after: `text "⠙ Busy";progressbar`, later: `text "⠹ Busy"`, restless: true},
		"an age that grew":       {before: `text "just now"`, after: `text "1 minute ago"`},
		"an age that shrank":     {before: `text "5 minutes ago"`, after: `text "just now"`, want: `- text "5 minutes ago";+ text "just now"`},
		"the pointer in passing": {before: `button "X" @e1 onHover`, after: `button "X" @e1`},
		"a hover":                {before: `button "X" @e1 onHover`, after: `button "X" @e1`, hovered: true, want: `~ button "X" @e1`},
	} {
		lines := strings.NewReplacer(";", "\n").Replace
		later := func() string {
			if c.later == "" {
				t.Errorf("%s: it waited for another outline", name)
			}
			return lines(c.later)
		}
		effects := Observation{lines(c.before), lines(c.after), c.restless, c.hovered, later}.Effects()
		if got := strings.Join(Lines(effects), ";"); got != c.want {
			t.Errorf("%s\ngot  %s\nwant %s", name, got, c.want)
		}
	}
}
