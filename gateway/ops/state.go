package ops

import (
	"slices"
	"strings"

	"abg/adapters"
)

func stateOps() []Op {
	return []Op{
		{
			Name: "state", Summary: "List the cookies or the storage of a tab's origin", Class: Write, Tab: Required, Needs: adapters.CanListStorage,
			Notes: "Gives `items`: `name` or `key`, `value`, `size`, and a cookie's attributes. Cookies are those that the page's " +
				"own address gets. Values are dots unless `--values`, which asks as a write does.",
			Params: []Param{
				{Name: "kind", Required: true, Enum: []string{"cookies", "local-storage", "session-storage"}, Keep: KeepValue, Help: "what to list"},
				{Name: "name", Placeholder: "GLOB", MaxBytes: maxQueryBytes, Help: "only the items whose name matches"},
				{Name: "key", Placeholder: "GLOB", MaxBytes: maxQueryBytes, Help: "the same as --name"},
				{Name: "values", Kind: Bool, Default: false, Keep: KeepValue, Help: "give the values"},
			},
			Check: func(p Params) error {
				if p.count("name", "key") > 1 || p.isBlank("name") || p.isBlank("key") {
					return invalid("Give one pattern, in --name or in --key.")
				}
				return nil
			},
			ReadsWhen: func(p Params) bool { return !p.Bool("values") }, KeepsPage: true,
			Main: []string{"items"}, Example: "abg state t1 --kind local-storage --key 'cart*'",
		},
		{
			Name: "framework", Summary: "Show a page's React tree, Web Vitals or SPA history", Class: Read, Tab: Required,
			Notes: "Gives `available`. `react` gives `components` in tree order, each with `name`, `depth`, `key` and shallow " +
				"`props`. It needs the hook that React's developer tools install, and without that gives the DOM's `markers`. " +
				"`web-vitals` gives `metrics`, each with `value` and `rating`, of those that the browser has measured. `spa` gives " +
				"the Navigation API's `entries`. Nothing is installed before the page loads, and nothing is patched.",
			Params: []Param{
				{Name: "kind", Required: true, Enum: []string{"react", "web-vitals", "spa"}, Keep: KeepValue, Help: "the report"},
				{Name: "maxNodes", Kind: Int, Default: 200, Min: 1, Max: 5000, Help: "the most components; then `truncated`"},
			},
			Example: "abg framework t1 --kind web-vitals",
		},
		{
			Name: "sandbox", Summary: "Emulate a viewport, change storage or manage tabs in an isolated profile", Class: Sandbox, Tab: Required,
			Needs: adapters.CanSandbox,
			Part:  &Part{"viewport, viewport-reset", func(p Params) bool { return strings.HasPrefix(p.String("action"), "viewport") }, adapters.CanEmulate},
			Notes: "It is `sandbox_only` unless the tab's `accessMode` is `all_tabs`. ACTION is `viewport`, `viewport-reset`, " +
				"`storage-set`, `storage-delete`, `tab-create` or `tab-close`. `tab-create` gives the new tab's `ref` and `tabId`.",
			Params: []Param{
				{
					Name: "action", Place: AfterTab, Placeholder: "ACTION", Required: true, Keep: KeepValue, Help: "what to do",
					Enum: []string{"viewport", "viewport-reset", "storage-set", "storage-delete", "tab-create", "tab-close"},
				},
				{Name: "url", Place: AfterTab, Keep: KeepAddress, Help: "the address, for tab-create"},
				{Name: "width", Kind: Int, Min: 50, Max: 10_000, Keep: KeepValue, Help: "of the viewport"},
				{Name: "height", Kind: Int, Min: 50, Max: 10_000, Keep: KeepValue, Help: "of the viewport"},
				{Name: "mobile", Kind: Bool, Keep: KeepValue, Help: "lay the page out as a phone does"},
				{Name: "storage", Enum: []string{"local-storage", "session-storage"}, Keep: KeepValue, Help: "the storage to change"},
				{Name: "key", Placeholder: "K", Keep: KeepSize, Help: "the item to change"},
				text(false, "text-file"),
			},
			Check: checkSandbox, Example: "abg sandbox t1 viewport --width 390 --height 844 --mobile",
		},
	}
}

func checkSandbox(p Params) error {
	action := p.String("action")
	needed := map[string][]string{
		"viewport": {"width", "height"}, "storage-set": {"storage", "key", "value"}, "storage-delete": {"storage", "key"}, "tab-create": {"url"},
	}[action]
	for _, name := range []string{"url", "width", "height", "storage", "key", "value"} {
		if wanted := slices.Contains(needed, name); wanted && !p.Has(name) {
			return invalid("`%s` needs its %s.", action, name)
		} else if !wanted && p.Has(name) {
			return invalid("`%s` takes no %s.", action, name)
		}
	}
	if p.Bool("mobile") && action != "viewport" {
		return invalid("--mobile is for `viewport`.")
	}
	if p.Has("url") {
		return checkAddress(p.String("url"))
	}
	return nil
}
