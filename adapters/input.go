package adapters

// Point is in CSS pixels of the viewport.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Modifiers is a set of held keys.
type Modifiers int

// ModifierBits maps each modifier's name to its bit.
func ModifierBits() map[string]Modifiers {
	return map[string]Modifiers{"alt": 1, "ctrl": 2, "meta": 4, "shift": 8}
}

// PointerAction is what the pointer does.
type PointerAction string

// The pointer's actions.
const (
	Move    PointerAction = "move"
	Press   PointerAction = "press"
	Release PointerAction = "release"
)

// Enum lists the actions.
func (PointerAction) Enum() []PointerAction { return []PointerAction{Move, Press, Release} }

// PointerEvent is one step of the mouse.
type PointerEvent struct {
	Action PointerAction `json:"action"`
	Point
	// Button is "left", "right" or "middle", and empty for a move.
	Button    string    `json:"button"`
	Clicks    int       `json:"clicks"`
	Modifiers Modifiers `json:"modifiers"`
}

// KeyAction is what the keyboard does.
type KeyAction string

// The keyboard's actions. Insert enters text as an input method does, with no key events.
const (
	KeyDown KeyAction = "keydown"
	KeyUp   KeyAction = "keyup"
	Insert  KeyAction = "insert"
)

// Enum lists the actions.
func (KeyAction) Enum() []KeyAction { return []KeyAction{KeyDown, KeyUp, Insert} }

// KeyEvent is one step of the keyboard.
type KeyEvent struct {
	Action KeyAction `json:"action"`
	Key
	Modifiers Modifiers `json:"modifiers"`
}

// Key is a key as a page sees it. Text is what it types.
type Key struct {
	Key     string `json:"key"`
	Code    string `json:"code"`
	KeyCode int    `json:"keyCode"`
	Text    string `json:"text"`
}

// DeleteKey empties a field whose content is selected.
func DeleteKey() Key { return Key{Key: "Delete", Code: "Delete", KeyCode: 46} }

// EditAction names a change that the page runtime makes.
type EditAction string

// SetValue gives a value to a field that has a picker in place of text.
const SetValue EditAction = "setValue"

// Enum lists the actions.
func (EditAction) Enum() []EditAction { return []EditAction{SetValue} }

// Edit is a change to a ticket's element.
type Edit struct {
	Action EditAction `json:"action"`
	Value  string     `json:"value"`
}

// Effects is what the browser saw a write do.
type Effects struct {
	// Missed means that the element moved away as the input arrived, and that the input was stopped. Nothing
	// happened, so the ticket can be aimed again.
	Missed  bool `json:"missed,omitempty"`
	Trusted bool `json:"trusted"`
	SetOff
	// Field is the field that was typed into, read back.
	Field *Field `json:"field,omitempty"`
}

// SetOff is what followed from a write. It never describes a tab or an origin that is not shared.
type SetOff struct {
	Navigated bool   `json:"navigated,omitempty"`
	URL       string `json:"url,omitempty"`
	// Loading means that a navigation began, but had not arrived when the time ran out.
	Loading    bool    `json:"loading,omitempty"`
	Dialog     *Dialog `json:"dialog,omitempty"`
	OpenedTab  bool    `json:"openedTab,omitempty"`
	ShareEnded bool    `json:"shareEnded,omitempty"`
	Warning    string  `json:"warning,omitempty"`
}

// Dialog is an alert, confirm, prompt or beforeunload that waits for an answer.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

// Field says whether a field holds what was typed.
type Field struct {
	ValueChanged bool `json:"valueChanged,omitempty"`
	// Value is what the page made of the text. It is never given for a secret field.
	Value *string `json:"value,omitempty"`
}
