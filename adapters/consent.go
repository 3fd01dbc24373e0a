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
	// Release gives up a ticket that will not be used.
	Release(ticket Ticket)
}

// Write is an operation's parameters, from which the extension words the approval and works out what to permit.
type Write struct {
	Params map[string]any `json:"params"`
	// ForceApproval asks the user whatever their switches say. There is no way to waive an approval.
	ForceApproval bool `json:"forceApproval"`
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

// ApprovalMode is "asked" for a window, "allowance" for "Allow for 10 minutes", "off" when the user has switched
// approval off, and "auto" for AutoMode.
type ApprovalMode string

// Enum lists the modes.
func (ApprovalMode) Enum() []ApprovalMode { return []ApprovalMode{"asked", "allowance", "off", "auto"} }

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
	// Trusted is whether the browser can give this tab trusted input right now.
	Trusted bool `json:"trusted"`
}

// FieldKind is how a field takes its value.
type FieldKind string

// The kinds of field. A picker is a date, a colour or a slider.
const (
	OneLine   FieldKind = "line"
	ManyLines FieldKind = "lines"
	Picker    FieldKind = "picker"
)

// Enum lists the kinds.
func (FieldKind) Enum() []FieldKind { return []FieldKind{OneLine, ManyLines, Picker} }
