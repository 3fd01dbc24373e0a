package local

import (
	"encoding/json"

	"abg/adapters/fault"
	"abg/gateway/ops"
)

// Protocol is the version of the messages below. A connection carries one Request and its Replies, each a line of JSON.
const Protocol = 1

// Request is one operation. Closing the connection withdraws it.
type Request struct {
	Protocol int               `json:"protocol"`
	Op       string            `json:"op"`
	Params   ops.Params        `json:"params"`
	Agent    string            `json:"agent,omitempty"`
	Display  map[string]string `json:"display,omitempty"`
}

// Reply is news of an approval, or the final Result or Error.
type Reply struct {
	Asking *bool           `json:"asking,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	File   []byte          `json:"file,omitempty"`
	Error  *fault.Error    `json:"error,omitempty"`
}

// DisplayVariables are what a launched browser takes from the caller's environment, and all that it takes.
func DisplayVariables() []string {
	return []string{"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR"}
}
