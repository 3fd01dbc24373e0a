package adapters

import "context"

// Desktop is the extension of a browser on the Gateway's own machine, where the user confirms a device and where
// approvals start. It checks a device by itself, and takes no Gateway's word for one.
type Desktop interface {
	Browser() Browser
	// Greet gives the extension's half of the check digits, once the device is committed to its own.
	Greet(ctx context.Context, applicant Applicant) (nonce string, err error)
	// Confirm shows the check digits, and returns the scopes that the user allows.
	Confirm(ctx context.Context, opening Opening) ([]DeviceScope, error)
	// SetPairedDevices names the devices that are paired or pairing. The extension forgets the keys of all others.
	SetPairedDevices(devices []string)
	// OnForwarded is called before Watch. show gets all the approvals that a device may answer, whenever they change.
	OnForwarded(show func([]Forwarded))
	// Decide passes on a device's answer. It fails unless that is the first, and signed with the pinned key.
	Decide(ctx context.Context, verdict Verdict) error
}

// DeviceScope is something that a paired device may do.
type DeviceScope string

// The scopes.
const (
	StatusScope     DeviceScope = "status"
	ApprovalScope   DeviceScope = "approval"
	TabSharingScope DeviceScope = "tab_sharing"
	AgentScope      DeviceScope = "agent"
)

// Enum lists the scopes.
func (DeviceScope) Enum() []DeviceScope {
	return []DeviceScope{StatusScope, ApprovalScope, TabSharingScope, AgentScope}
}

// Applicant is a device that has given the right code. Its keys are public ones, on P-256, as base64 of the raw point.
type Applicant struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// From is its address, or its node's name on the tailnet.
	From   string        `json:"from"`
	Scopes []DeviceScope `json:"scopes"`
	// SigningKey signs its approvals.
	SigningKey string `json:"signingKey"`
	// DeviceKey and GatewayKey agree on the keys of its link and its uploads.
	DeviceKey  string `json:"deviceKey"`
	GatewayKey string `json:"gatewayKey"`
	// Commitment is the base64 SHA-256 of its nonce. With it, no one in between can search for digits that match.
	Commitment string `json:"commitment"`
}

// Opening is the nonce that an applicant was committed to.
type Opening struct {
	ID    string `json:"id"`
	Nonce string `json:"nonce"`
}

// Forwarded is an approval that is open on the desktop.
type Forwarded struct {
	// Nonce is random, and names it.
	Nonce string `json:"nonce"`
	// Request is the JSON text that a device shows, and whose digest it signs.
	Request string `json:"request"`
	// Devices are those whose keys the extension has pinned.
	Devices []string `json:"devices,omitempty"`
}

// Verdict is a device's answer.
type Verdict struct {
	Device    string `json:"device"`
	Nonce     string `json:"nonce"`
	Allow     bool   `json:"allow"`
	Signature string `json:"signature"`
}
