package adapters

import "context"

// Consent is how a write gets the extension's permission. The extension decides; the Gateway only asks.
type Consent interface {
	// Authorize finds the write's element and issues a ticket. If the user has to be asked, the ticket is Pending.
	Authorize(ctx context.Context, write Write) (Ticket, error)
	// Await waits for the user's answer to a pending ticket. Cancelling withdraws the question.
	Await(ctx context.Context, ticket Ticket) (Ticket, error)
	// Aim makes an approved ticket ready for input: after Await, and again after input has Missed.
	Aim(ctx context.Context, ticket Ticket) (Ticket, error)
	// Rehearse checks that a write could run, and changes nothing.
	Rehearse(ctx context.Context, write Write) (ElementRef, error)
	// Propose asks once for all of a plan's writes in this browser. The ticket is only for Await.
	Propose(ctx context.Context, plan Plan) (Ticket, error)
	// AskToReveal is Authorize for one read. The ticket is only for Await and Release.
	AskToReveal(ctx context.Context, disclosure Disclosure) (Ticket, error)
	// Release gives up a ticket that will not be used.
	Release(ticket Ticket)
}

// Write is an operation's parameters, from which the extension words the approval and works out what to permit.
type Write struct {
	Params map[string]any `json:"params"`
	// ForceApproval asks the user whatever their switches say. There is no way to waive an approval.
	ForceApproval bool `json:"forceApproval"`
	// Plan is the id of an approved plan whose next step this is.
	Plan string `json:"plan,omitempty"`
}

// Plan is the writes of a batch. Its approval is bound to their origins and their order.
type Plan struct {
	ID            string `json:"id"`
	Steps         []Step `json:"steps"`
	ForceApproval bool   `json:"forceApproval"`
}

// Step is one write of a plan.
type Step struct {
	ShareID string         `json:"share"`
	Op      string         `json:"op"`
	Params  map[string]any `json:"params"`
	// Secret asks that its text be masked if its field is not there yet. It is then approved only for a secret field.
	Secret bool `json:"secret,omitempty"`
}

// Ticket permits one write. It is bound to the document, the element, the value and the primitives.
type Ticket struct {
	ID       string   `json:"id"`
	Approval Approval `json:"approval"`
	// Aim is missing while the ticket is pending, and for a write that has no element.
	Aim *Aim `json:"aim,omitempty"`
}

// Approval says how a write was consented to.
type Approval struct {
	Mode    ApprovalMode    `json:"mode"`
	Outcome ApprovalOutcome `json:"outcome"`
}

// ApprovalMode is "asked" for a window, "batch" for a plan's, "allowance" for "Allow for 10 minutes", "off" when the user has switched
// approval off, and "auto" for AutoMode.
type ApprovalMode string

// Enum lists the modes.
func (ApprovalMode) Enum() []ApprovalMode {
	return []ApprovalMode{"asked", "batch", "allowance", "off", "auto"}
}

// ApprovalOutcome is the user's answer, or why there is none.
type ApprovalOutcome string

// The outcomes of an approval.
const (
	Pending     ApprovalOutcome = "pending"
	Allowed     ApprovalOutcome = "allowed"
	NotRequired ApprovalOutcome = "not_required"
	Denied      ApprovalOutcome = "denied"
	Unanswered  ApprovalOutcome = "timeout"
	Withdrawn   ApprovalOutcome = "withdrawn"
)

// Enum lists the outcomes.
func (ApprovalOutcome) Enum() []ApprovalOutcome {
	return []ApprovalOutcome{Pending, Allowed, NotRequired, Denied, Unanswered, Withdrawn}
}

// Aim is where a ticket's input has to land.
type Aim struct {
	Point   Point      `json:"point"`
	Element ElementRef `json:"element"`
	Field   FieldKind  `json:"field,omitempty"`
	// To is where a drag ends.
	To *Point `json:"to,omitempty"`
	// FrameOrigin is set if the input would land in a frame of another origin, and is "null" if that is not known.
	FrameOrigin string `json:"frameOrigin,omitempty"`
	// Done means that the element is already as the write would leave it.
	Done bool `json:"done,omitempty"`
	// Held is the modifiers that `keydown` has left down.
	Held Modifiers `json:"held"`
	// Shortcut is the modifier of this system's shortcuts: Meta on a Mac, and otherwise Ctrl.
	Shortcut Modifiers `json:"shortcut"`
	// Trusted is whether the browser can give this tab trusted input right now.
	Trusted bool `json:"trusted"`
}

// FieldKind is how a field takes its value.
type FieldKind string

// The kinds of field. A picker is a date, a colour or a slider. An editor may show only a part of its content, so it
// has to be asked to select all. A code editor would indent typed text, so the page runtime hands it the text whole.
const (
	OneLine   FieldKind = "line"
	ManyLines FieldKind = "lines"
	Editor    FieldKind = "editor"
	Code      FieldKind = "code"
	Picker    FieldKind = "picker"
)

// Enum lists the kinds.
func (FieldKind) Enum() []FieldKind { return []FieldKind{OneLine, ManyLines, Editor, Code, Picker} }
