package adapters

// Revealed is what a read gives only with consent. A caller on the user's machine needs it only for Credentials.
type Revealed string

// What can be revealed.
const (
	FieldValue   Revealed = "field"
	ResponseBody Revealed = "body"
	Credentials  Revealed = "credentials"
)

// Enum lists them.
func (Revealed) Enum() []Revealed { return []Revealed{FieldValue, ResponseBody, Credentials} }

// If is empty unless the condition holds.
func (r Revealed) If(condition bool) Revealed {
	if condition {
		return r
	}
	return ""
}

// ValueRead is one read to ask about: of that element's value, or of the body of a response whose address matches.
type ValueRead struct {
	Target
	What Revealed `json:"what"`
	URL  string   `json:"url,omitempty"`
	// Property and Name are those of the GetArgs that are to give Credentials.
	Property      string `json:"property,omitempty"`
	Name          string `json:"name,omitempty"`
	ForceApproval bool   `json:"forceApproval"`
}
