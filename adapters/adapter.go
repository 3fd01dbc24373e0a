// Package adapters is what the Gateway knows of a browser: primitives, never commands.
//
// Nothing here assumes CDP or trusted input. What only some browsers have is an optional interface on Tab.
package adapters

import (
	"context"
	"time"

	"abg/adapters/fault"
)

// AnswerGrace is the part of a context's deadline that is kept back from the browser, so that its own account of a
// timeout arrives before the context ends.
const AnswerGrace = 750 * time.Millisecond

// Adapter is one connected browser profile.
type Adapter interface {
	Browser() Browser
	// Watch reports the browser's shares, first as they are and then on every change, until the link breaks. A
	// change is reported before the answer of the call that caused it. The observer returns each share's ref.
	Watch(observe func(ShareUpdate) map[string]string) error
	// Tab addresses one shared tab on behalf of one command.
	Tab(Scope) Tab
	Close()
}

// Sleeper is an Adapter whose browser is suspended whenever the user is not in it. It is never waited for.
type Sleeper interface {
	// App is what the user has to open to wake it.
	App() string
}

// Asleep is the failure of a command for a Sleeper that does not answer.
func Asleep(app string) error {
	return fault.New(fault.BrowserDisconnected, "%s is asleep, or the phone is out of reach.", app).WithReason("suspended").
		WithHint("Ask the user to unlock the phone and open " + app + ". Its tabs then come back under the same refs.")
}

// Scope names a share, and who is using it for what. The extension shows Agent and Op to the user.
type Scope struct {
	ShareID string `json:"share"`
	Agent   string `json:"agent"`
	// Remote is missing for a caller on the Gateway's machine.
	Remote *Remote `json:"remote,omitempty"`
	Op     string  `json:"op"`
	// Withhold keeps field values out of every read that the user has not allowed, whatever their switch says.
	Withhold bool `json:"withhold,omitempty"`
	// FrameOrigins, if not nil, are the only other origins whose frames may show in a picture.
	FrameOrigins []string `json:"frameOrigins,omitzero"`
}

// Remote is a caller that is known by a grant. Unlike its name, it cannot choose this.
type Remote struct {
	Kind  RemoteKind `json:"kind"`
	Grant string     `json:"grant"`
}

// RemoteKind is how a remote caller reaches the Gateway.
type RemoteKind string

// The kinds of remote caller.
const (
	Paired RemoteKind = "paired"
	Cloud  RemoteKind = "cloud"
)

// Enum lists the kinds.
func (RemoteKind) Enum() []RemoteKind { return []RemoteKind{Paired, Cloud} }

// Tab is what every browser can do with a shared tab. Each write takes a ticket from Consent.
type Tab interface {
	Consent
	// Call runs a named, read-only call of the page runtime. PageCall.On is its typed form.
	Call(ctx context.Context, name string, args, result any) error
	Pointer(ctx context.Context, ticket Ticket, events []PointerEvent) (Effects, error)
	Keyboard(ctx context.Context, ticket Ticket, events []KeyEvent) (Effects, error)
	// Edit has the page runtime make a change that no pointer or key can.
	Edit(ctx context.Context, ticket Ticket, edit Edit) (Effects, error)
	// Stage sends a part of a file that an Attach will use.
	Stage(ctx context.Context, ticket Ticket, chunk Chunk) error
	// Navigate returns after the page's load event.
	Navigate(ctx context.Context, ticket Ticket, journey Journey) (Effects, error)
	// Access fails as a read would if the tab may not be read now.
	Access(ctx context.Context, query AccessQuery) (Access, error)
	Frames(ctx context.Context) ([]Frame, error)
	Capture(ctx context.Context, options CaptureOptions) ([]byte, error)
	Raise(ctx context.Context) error
	Revoke(ctx context.Context) error
}

// Evaluator is a Tab that can run an approved script in the page's own world.
type Evaluator interface {
	// Evaluate runs script as the body of an async function, and returns its result as JSON.
	Evaluate(ctx context.Context, ticket Ticket, script string) ([]byte, error)
}

// Printer is a Tab that can make a PDF.
type Printer interface {
	Print(ctx context.Context) ([]byte, error)
}

// Dialogs is a Tab that sees a page's dialogs.
type Dialogs interface {
	// Dialog returns the one that is open, or nil.
	Dialog(ctx context.Context) (*Dialog, error)
}

// Answerer is a Tab that can answer them.
type Answerer interface {
	Answer(ctx context.Context, ticket Ticket, accept bool, text string) (Effects, error)
}

// Clipboard is a Tab whose browser can write to the system's clipboard.
type Clipboard interface {
	Copy(ctx context.Context, ticket Ticket, clip Clip) error
}

// Capability names an optional interface.
type Capability string

// The capabilities.
const (
	Watching    Capability = "the page's requests"
	Eval        Capability = "eval"
	Printing    Capability = "printing"
	Noticing    Capability = "the page's dialogs"
	Answering   Capability = "a way to answer dialogs"
	Emulating   Capability = "emulation"
	Copying     Capability = "the clipboard"
	Journaling  Capability = "the page's console, requests and downloads"
	Listing     Capability = "cookies and storage"
	Sandboxing  Capability = "a way to change tabs and storage"
	Bookmarking Capability = "bookmarks"
	Shelving    Capability = "a Reading List"
	Adding      Capability = "a Reading List to add to"
	Filming     Capability = "tab capture"
)

// Explainer is a Tab that can say why it lacks a capability that the operation of its Scope needs.
type Explainer interface {
	Lacks(Capability) Lack
}

// Lack is a platform's reason, and the nearest command that works. TAB in that stands for the tab.
type Lack struct{ Reason, Instead string }

// In reports whether the tab has the interface that the capability stands for.
func (c Capability) In(tab Tab) (has bool) {
	switch c {
	case Watching:
		_, has = tab.(Traffic)
	case Eval:
		_, has = tab.(Evaluator)
	case Printing:
		_, has = tab.(Printer)
	case Noticing:
		_, has = tab.(Dialogs)
	case Answering:
		_, has = tab.(Answerer)
	case Emulating:
		_, has = tab.(Emulator)
	case Copying:
		_, has = tab.(Clipboard)
	case Journaling:
		_, has = tab.(Journal)
	case Listing:
		_, has = tab.(Stores)
	case Sandboxing:
		_, has = tab.(Sandbox)
	case Bookmarking:
		_, has = tab.(Bookmarks)
	case Shelving:
		_, has = tab.(ReadingList)
	case Adding:
		_, has = tab.(ReadingListAdder)
	case Filming:
		_, has = tab.(Recorder)
	}
	return has
}

// CaptureOptions describe a screenshot.
type CaptureOptions struct {
	// Format is "png" or "jpeg".
	Format   string
	Viewport Viewport
	// Region is in CSS pixels of the viewport.
	Region Box
	// Scale is the number of image pixels for each CSS pixel.
	Scale float64
}
