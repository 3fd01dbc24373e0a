package adapters

import "encoding/json"

// WaitArgs are the arguments of WaitFor. Load comes first, then Ms, and then the other conditions must hold at once.
type WaitArgs struct {
	Target
	Load string `json:"load,omitempty"`
	Ms   int    `json:"ms,omitempty"`
	Text string `json:"text,omitempty"`
	// Hidden turns round the condition on the element or, if there is none, that on the text.
	Hidden    bool       `json:"hidden,omitempty"`
	URL       string     `json:"url,omitempty"`
	Predicate *Predicate `json:"predicate,omitempty"`
}

// Predicate is a parsed `wait --fn`: an operator with its operands, a path, or else a literal. It is data, and the
// extension decides what a path may reach.
type Predicate struct {
	Operator string      `json:"operator,omitempty"`
	Operands []Predicate `json:"operands,omitempty"`
	// Path starts at `window`.
	Path []PathStep `json:"path,omitempty"`
	// Literal is missing for `undefined`.
	Literal json.RawMessage `json:"literal,omitempty"`
}

// PathStep is a property, or with a selector a call of querySelector or querySelectorAll.
type PathStep struct {
	Key      string `json:"key"`
	Selector string `json:"selector,omitempty"`
	// Optional is `?.`.
	Optional bool `json:"optional,omitempty"`
}

// IdleArgs say what counts as an idle network.
type IdleArgs struct {
	// QuietMs is how long it has to stay so.
	QuietMs int64 `json:"quietMs"`
	// YoungerThanMs, if set, leaves out the requests that are already older than this.
	YoungerThanMs int64 `json:"youngerThanMs,omitempty"`
}
