package predicate

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"abg/adapters"
	"abg/adapters/fault"
)

func FuzzAPredicateIsDataOrIsRefused(f *testing.F) {
	// Each with a part of what it parses to, or of why it is refused.
	seeds := map[string]string{
		`window.app?.["state"].items[0] >= -1.5e3 && !document.querySelector('#a\u0062').hidden || typeof x === "undefined"`: `"selector":"#ab"`,
		"self['localStorage'].length": "cookies or storage", "sessionStorage.token": "cookies or storage", "document.cookie": "cookies or storage",
		"ready; (() => `${0x1fn}`)()": "invalid_argument",
	}
	for source := range seeds {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		parsed, err := Parse(source)
		if outcome, _ := json.Marshal([]any{parsed, err}); !strings.Contains(string(outcome), seeds[source]) {
			t.Errorf("want %s in %s", seeds[source], outcome)
		}
		if err != nil {
			if !errors.Is(err, fault.InvalidArgument) {
				t.Errorf("it failed with %v", err)
			}
			return
		}
		if _, err := json.Marshal(parsed); err != nil {
			t.Errorf("it cannot be sent: %v", err)
		}
		for left := []adapters.Predicate{*parsed}; len(left) > 0; left = append(left[1:], left[0].Operands...) {
			if path := left[0].Path; len(path) > 0 && path[0].Key == "localStorage" {
				t.Error("it reaches storage")
			}
		}
	})
}
