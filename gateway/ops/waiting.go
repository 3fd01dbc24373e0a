package ops

import (
	"strings"

	"abg/adapters"
	"abg/gateway/internal/predicate"
)

const (
	maxPauseMs    = 1_800_000
	maxQueryBytes = 4 << 10
)

func waitingOps() []Op {
	return []Op{
		{
			Name: "wait", Summary: "Wait until a page is ready", Class: Read, Tab: Required, Target: Optional, Waits: true,
			Part: &Part{"--load networkidle", func(p Params) bool { return p.String("load") == "networkidle" }, adapters.CanWatchRequests},
			Notes: "With an element, it waits until that is visible. Conditions combine: `--load` first, then `--ms`, and then " +
				"all the others at once, also across a same-origin navigation. Running out of time is an answer: " +
				"`{\"ok\":false,\"error\":\"timeout\"}` on stdout, with exit 1.\n\n" +
				"`networkidle` is `load` and then 500 ms with no request in flight; event streams, media, WebSockets, " +
				"a `fetch` whose response has been silent for a second, and requests from before the tab was shared do not count.\n\n" +
				"`--fn` is parsed, never run. It may hold " + predicate.Grammar + ". It reads the page's variables but calls no " +
				"getter, and of the DOM it reads a list of plain properties such as `textContent`, `value`, `checked` and " +
				"`dataset`. It reaches no secret field, cookie or storage. A path through something that is not there yet " +
				"makes it false, unless that step is written with `?.`.",
			Params: []Param{
				{Name: "hidden", Kind: Bool, Keep: KeepValue, Help: "until the element, or without one the text, is hidden or gone"},
				{Name: "text", MaxBytes: maxQueryBytes, Keep: KeepSize, Help: "until a person can see this text"},
				{Name: "url", Placeholder: "GLOB", Keep: KeepSize, Help: "until the whole address matches"},
				{Name: "load", Enum: []string{"networkidle", "load", "domcontentloaded"}, Keep: KeepValue, Help: "until the page has got this far"},
				{Name: "ms", Kind: Int, Max: maxPauseMs, Keep: KeepValue, Help: "for this many milliseconds, on top of the timeout"},
				{Name: "fn", Placeholder: "EXPR", MaxBytes: maxQueryBytes, Keep: KeepSize, Help: "until this predicate is true"},
			},
			Check:   checkWait,
			Example: "abg wait t1 --selector .results --timeout 5000",
		},
	}
}

func checkWait(p Params) error {
	switch {
	case p.count("selector", "ref", "text", "url", "load", "ms", "fn") == 0:
		return invalid("`wait` needs one of --selector, --ref, --text, --url, --load, --ms and --fn.")
	case p.Bool("hidden") && p.count("selector", "ref", "text") == 0:
		return invalid("--hidden needs --selector, --ref or --text.")
	case p.isBlank("text") || p.isBlank("url"):
		return invalid("--text and --url cannot be empty.")
	case p.Has("fn"):
		_, err := predicate.Parse(p.String("fn"))
		return err
	}
	return nil
}

func (p Params) isBlank(name string) bool {
	return p.Has(name) && strings.TrimSpace(p.String(name)) == ""
}
