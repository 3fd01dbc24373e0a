package ops

import "abg/adapters"

// maxTypedBytes is more than any field takes, and little enough for an approval window to show.
const maxTypedBytes = 4 << 20

func actingOps() []Op {
	return []Op{
		{
			Name: "click", Summary: "Click an element", Class: Write, Tab: Required, Target: Required,
			Notes: "Waits until the element is visible, enabled, still and uncovered, and scrolls to it. Gives `element`, " +
				"`trusted` and what the click set off.",
			Params: []Param{
				{Name: "button", Enum: []string{"left", "right", "middle"}, Default: "left", Keep: KeepValue, Help: "the mouse button"},
				modifiers(),
			},
			Primitives: []Primitive{Pointer},
			Example:    "abg click t1 --selector 'button[type=submit]'",
		},
		{
			Name: "fill", Summary: "Replace the content of a field", Class: Write, Tab: Required, Target: Required,
			Notes: "Works on inputs, textareas and editable regions. It reads the field back: if the page made something " +
				"else of the text, the result has `valueChanged` and that `value`.",
			Params: []Param{
				{Name: "value", Placeholder: "TEXT", Required: true, FileFlag: "text-file", MaxBytes: maxTypedBytes, Keep: KeepSize, Help: "the text"},
			},
			Primitives: []Primitive{Keyboard, Edit},
			Example:    "abg fill t1 --selector '#search' --value 'blue kettle'",
		},
		{
			Name: "navigate", Summary: "Go to an address", Class: Write, Tab: Required,
			Notes:      "Only `http` and `https`. It returns after `load`. Another origin ends a manual share, and gives `shareEnded`.",
			Params:     []Param{{Name: "url", Place: AfterTab, Required: true, Keep: KeepAddress, Help: "where to go"}},
			Check:      func(p Params) error { return checkAddress(p.String("url")) },
			Primitives: []Primitive{Navigation},
			Example:    "abg navigate t1 https://example.com/settings",
		},
		{
			Name: "eval", Summary: "Run JavaScript in a page", Class: Eval, Tab: Required,
			Notes: "Gives `value`. The script is a function body: it uses `return` and may `await`. Eval is off until the " +
				"user switches it on, and then each call needs `--approve` and their approval of the exact script.",
			Params: []Param{
				{Name: "script", Placeholder: "JS", Required: true, FileFlag: "script-file", MaxBytes: 1 << 20, Keep: KeepValue, Help: "the script"},
				{Name: "approve", Kind: Bool, Help: "ask the user to approve the script"},
			},
			Primitives: []Primitive{Script}, Needs: adapters.Eval, Main: []string{"value"},
			Example: "abg eval t1 --script 'return document.links.length' --approve",
		},
	}
}

func modifiers() Param {
	return Param{Name: "modifiers", Kind: List, Enum: []string{"alt", "ctrl", "meta", "shift"}, Keep: KeepValue, Help: "keys to hold, separated by commas"}
}
