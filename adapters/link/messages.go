// Package link is the connection to an extension, and the half of an Adapter that is the same in every browser.
package link

import (
	"encoding/json"

	"abg/adapters"
	"abg/adapters/fault"
)

// Protocol is the version of the messages below. The extension's types are generated from them.
const Protocol = 1

// Hello opens the handshake. Its shape never changes, so that any two versions can tell which is older.
type Hello struct {
	Protocol int    `json:"protocol"`
	Nonce    string `json:"nonce"`
}

// Challenge is the Gateway's proof of the link key. Its shape never changes either.
type Challenge struct {
	Protocol int    `json:"protocol"`
	Nonce    string `json:"nonce"`
	Proof    string `json:"proof"`
}

// Introduction is the extension's proof of the link key. It is sent only after the Gateway's has been checked.
type Introduction struct {
	Proof   string           `json:"proof"`
	Browser adapters.Browser `json:"browser"`
}

// Command goes from the Gateway to the extension, and is one of its fields.
type Command struct {
	Request *Request `json:"request,omitempty"`
	// Cancel is the id of a request whose caller has gone away.
	Cancel uint64 `json:"cancel,omitempty"`
	// Release is a ticket that will not be used.
	Release string `json:"release,omitempty"`
	// Refs names shares, by share id, for the popup.
	Refs   map[string]string `json:"refs,omitempty"`
	Answer *Answer           `json:"answer,omitempty"`
	// Changed is for an extension that follows.
	Changed adapters.Topic `json:"changed,omitempty"`
	// Pairing asks for one of PairingMethods.
	Pairing  *Request  `json:"pairing,omitempty"`
	Standing *[]string `json:"standing,omitempty"`
}

// Request asks for one of Methods on one share.
type Request struct {
	ID uint64 `json:"id"`
	adapters.Scope
	Method    string `json:"method"`
	TimeoutMs int64  `json:"timeoutMs"`
	Ticket    string `json:"ticket,omitempty"`
	Params    any    `json:"params"`
}

// Report goes from the extension to the Gateway: an answer, news of its shares, a message of its dashboard, or,
// when empty, a sign of life.
type Report struct {
	ID       uint64                `json:"id,omitempty"`
	Result   json.RawMessage       `json:"result,omitempty"`
	Error    *fault.Error          `json:"error,omitempty"`
	Notes    adapters.Notes        `json:"notes,omitzero"`
	Update   *adapters.ShareUpdate `json:"update,omitempty"`
	Question *Question             `json:"question,omitempty"`
	// Follow says whether a dashboard is on show, and so wants to hear of changes.
	Follow    *bool                 `json:"follow,omitempty"`
	Forwarded *[]adapters.Forwarded `json:"forwarded,omitempty"`
}

// Question asks for an operation on behalf of a dashboard.
type Question struct {
	ID     uint64         `json:"id"`
	Op     string         `json:"op"`
	Params map[string]any `json:"params"`
}

// Answer is what came of the Question with that id.
type Answer struct {
	ID     uint64          `json:"id"`
	Result json.RawMessage `json:"result,omitempty"`
	Error  *fault.Error    `json:"error,omitempty"`
}

// PageRequest names a call of the page runtime.
type PageRequest struct {
	Call string `json:"call"`
	Args any    `json:"args"`
}

// Methods lists what every extension answers. A browser's package adds its own.
func Methods() []adapters.Signature {
	none, ticket, effects := new(struct{}), new(adapters.Ticket), new(adapters.Effects)
	return []adapters.Signature{
		{Name: "page", Args: new(PageRequest), Result: new(any)},
		{Name: "authorize", Args: new(adapters.Write), Result: ticket},
		{Name: "rehearse", Args: new(adapters.Write), Result: new(adapters.ElementRef)},
		{Name: "propose", Args: new(adapters.Plan), Result: ticket},
		{Name: "reveal", Args: new(adapters.Disclosure), Result: ticket},
		{Name: "stage", Args: new(adapters.Chunk), Result: none},
		{Name: "frames", Args: none, Result: new([]adapters.Frame)},
		{Name: "access", Args: new(adapters.AccessQuery), Result: new(adapters.Access)},
		{Name: "await", Args: none, Result: ticket},
		{Name: "aim", Args: none, Result: ticket},
		{Name: "pointer", Args: new([]adapters.PointerEvent), Result: effects},
		{Name: "keyboard", Args: new([]adapters.KeyEvent), Result: effects},
		{Name: "edit", Args: new(adapters.Edit), Result: effects},
		{Name: "navigate", Args: new(adapters.Journey), Result: effects},
		{Name: "raise", Args: none, Result: none},
		{Name: "revoke", Args: none, Result: none},
	}
}
