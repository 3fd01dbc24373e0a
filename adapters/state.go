package adapters

import "encoding/json"

// StoreQuery chooses items by a glob on their names.
type StoreQuery struct {
	Kind string `json:"kind"`
	Glob string `json:"glob"`
}

// StoredItem is a cookie, which has a name, or an item of storage, which has a key.
type StoredItem struct {
	Name  *string `json:"name,omitempty"`
	Key   *string `json:"key,omitempty"`
	Value string  `json:"value"`
	// Size is the value's length.
	Size     int    `json:"size"`
	Domain   string `json:"domain,omitempty"`
	Path     string `json:"path,omitempty"`
	Expires  string `json:"expires,omitempty"`
	HTTPOnly bool   `json:"httpOnly,omitempty"`
	Secure   bool   `json:"secure,omitempty"`
	SameSite string `json:"sameSite,omitempty"`
}

// InspectFramework takes the kind of report. What it tells of React is the page's own word.
var InspectFramework = PageCall[FrameworkArgs, json.RawMessage]{"framework"}

// FrameworkArgs are the arguments of InspectFramework.
type FrameworkArgs struct {
	Kind     string `json:"kind"`
	MaxNodes int    `json:"maxNodes"`
}
