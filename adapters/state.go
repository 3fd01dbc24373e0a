package adapters

import (
	"context"
	"encoding/json"
)

// Stores is a Tab that can list what its own origin has stored.
type Stores interface {
	// Stored needs a ticket only for the values.
	Stored(ctx context.Context, ticket Ticket, query StoreQuery) ([]StoredItem, error)
}

// StoreQuery chooses items by a glob on their names.
type StoreQuery struct {
	Kind   string `json:"kind"`
	Glob   string `json:"glob"`
	Values bool   `json:"values"`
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

// Sandbox is a Tab of an isolated profile, in which more can be changed than a person could on the page.
type Sandbox interface {
	// Change returns the id of the tab that it opened, if it opened one.
	Change(ctx context.Context, ticket Ticket, change SandboxChange) (tabID int, err error)
}

// Emulator is a Sandbox whose changes include the viewport.
type Emulator interface{ Emulates() }

// SandboxChange is an action of `sandbox`, with the fields that it uses.
type SandboxChange struct {
	Action  string `json:"action"`
	Width   int    `json:"width,omitempty"`
	Height  int    `json:"height,omitempty"`
	Mobile  bool   `json:"mobile,omitempty"`
	Storage string `json:"storage,omitempty"`
	Key     string `json:"key,omitempty"`
	Value   string `json:"value,omitempty"`
	URL     string `json:"url,omitempty"`
}
