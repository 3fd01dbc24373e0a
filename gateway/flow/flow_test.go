package flow

import (
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"abg/adapters/fault"
	"abg/gateway/ops"
)

func FuzzAFlowReadsTheSameFromWindows(f *testing.F) {
	const seed = `{"version":1,"variables":{"n":2},"steps":[{"op":"fill","selector":"#a","value":"{{secret.pin}}"},
		{"op":"scroll","params":{"dy":"{{ var.n }}"}},{"op":"select","selector":"s","label":["{{var.n}}"]}]}`
	f.Add(seed)
	f.Fuzz(func(t *testing.T, text string) {
		read := func(text string) (Flow, error) {
			return Read("flow.json", func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil })
		}
		flow, err := read(text)
		if text == seed && (len(flow.Steps) != 3 || flow.Steps[1].Op() != "scroll" || !slices.Equal(flow.Names("secret"), []string{"pin"})) {
			t.Errorf("the seed reads as %+v, %v", flow, err)
		}
		if err != nil {
			if !errors.Is(err, fault.InvalidArgument) && !errors.Is(err, fault.TooLarge) {
				t.Errorf("it failed with %v", err)
			}
			return
		}
		if utf8.ValidString(text) && !strings.HasPrefix(text, "\uFEFF") {
			if saved, err := read("\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")); err != nil || !reflect.DeepEqual(saved, flow) {
				t.Errorf("with a BOM and CRLF: %+v, %v", saved, err)
			}
		}
		for _, step := range flow.Steps {
			if _, err := ops.Find(step.Op()).Validate(step.Filled(Values{"var": {"n": "2"}})); errors.Is(err, fault.Internal) {
				t.Error(err)
			}
		}
	})
}
