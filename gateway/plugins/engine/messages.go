// Package engine runs one plugin's JavaScript, in a process of its own. An interpreter cannot be stopped inside a
// built-in, and Go cannot recover from a full stack or heap; a process can be ended, and takes nothing with it.
package engine

import (
	"encoding/json"
	"strings"

	"abg/adapters/fault"
	"abg/gateway/ops"
)

// Order is a line from the Gateway. One of its fields is set, and every order but Answer ends with a Done report.
type Order struct {
	Load      *Script    `json:"load,omitempty"`
	Command   *Command   `json:"command,omitempty"`
	Transform *Transform `json:"transform,omitempty"`
	Answer    *Answer    `json:"answer,omitempty"`
}

// Script is a plugin's code. Loading it gives its Registered.
type Script struct{ Name, Version, Path, Source string }

// Registered is what a script has offered.
type Registered struct{ Commands, Transforms, Content []string }

// Command calls a command's handler. TabID is zero without a tab.
type Command struct {
	Name  string
	Args  json.RawMessage
	TabID int
}

// Transform passes each of the texts through a transform.
type Transform struct {
	Name  string
	Texts []string
}

// Answer settles a Call.
type Answer struct {
	ID      int
	Result  json.RawMessage `json:",omitempty"`
	Failure *fault.Error
}

// Report is a line to the Gateway. One of its fields is set.
type Report struct {
	Log  *string `json:"log,omitempty"`
	Call *Call   `json:"call,omitempty"`
	Done *Done   `json:"done,omitempty"`
}

// Call asks for an operation on the command's tab.
type Call struct {
	ID      int
	Op      string
	Options json.RawMessage
}

// Done is how an order ended.
type Done struct {
	Result  json.RawMessage `json:",omitempty"`
	Failure *fault.Error
	// Last means that the process is ending.
	Last bool
}

// Action is an operation's name in context.tab: `is-visible` is isVisible.
func Action(op *ops.Op) string {
	words := strings.FieldsFunc(op.Name, func(r rune) bool { return r == '-' || r == ' ' })
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}
