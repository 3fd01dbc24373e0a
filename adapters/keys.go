package adapters

import (
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Modifiers is a set of held keys.
type Modifiers int

// The modifiers.
const (
	Alt Modifiers = 1 << iota
	Ctrl
	Meta
	Shift
)

// ModifierBits maps each modifier's name to its bit.
func ModifierBits() map[string]Modifiers {
	return map[string]Modifiers{"alt": Alt, "ctrl": Ctrl, "meta": Meta, "shift": Shift}
}

// Key is a key as a page sees it. Text is what it types.
type Key struct {
	Key     string `json:"key"`
	Code    string `json:"code"`
	KeyCode int    `json:"keyCode"`
	Text    string `json:"text"`
}

// Layout is a US keyboard. The Gateway checks a key's name against it, and the extension gets the same tables to build the events.
type Layout struct {
	// Keys is by the name that a page sees.
	Keys map[string]Key `json:"keys"`
	// Shifted is what Shift makes of a character.
	Shifted map[string]string `json:"shifted"`
	// Modifiers is the bit that a key sets while it is down.
	Modifiers map[string]Modifiers `json:"modifiers"`
	// Commands is what Ctrl or Meta makes of a key. On macOS a browser does these only when it is told their names.
	Commands map[string]string `json:"commands"`
}

// Keyboard returns the layout.
var Keyboard = sync.OnceValue(func() Layout {
	layout := Layout{
		Keys: map[string]Key{"Enter": {"Enter", "Enter", 13, "\r"}, " ": {" ", "Space", 32, " "}}, Shifted: map[string]string{},
		Modifiers: map[string]Modifiers{"Alt": Alt, "Control": Ctrl, "Meta": Meta, "Shift": Shift},
		Commands:  map[string]string{"a": "selectAll", "c": "copy", "x": "cut", "v": "paste", "V": "pasteAndMatchStyle", "z": "undo", "Z": "redo"},
	}
	for name, keyCode := range map[string]int{
		"Backspace": 8, "Tab": 9, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36, "ArrowLeft": 37,
		"ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46, "ContextMenu": 93,
	} {
		layout.Keys[name] = Key{name, name, keyCode, ""}
	}
	for name, keyCode := range map[string]int{"Shift": 16, "Control": 17, "Alt": 18, "Meta": 91} {
		layout.Keys[name] = Key{name, name + "Left", keyCode, ""}
	}
	for n := 1; n <= 12; n++ {
		name := "F" + strconv.Itoa(n)
		layout.Keys[name] = Key{name, name, 111 + n, ""}
	}
	pair := func(both, code string, keyCode int) {
		plain, shifted := both[:1], both[1:]
		layout.Keys[plain], layout.Keys[shifted] = Key{plain, code, keyCode, plain}, Key{shifted, code, keyCode, shifted}
		layout.Shifted[plain] = shifted
	}
	for letter := 'A'; letter <= 'Z'; letter++ {
		pair(string([]rune{unicode.ToLower(letter), letter}), "Key"+string(letter), int(letter))
	}
	for digit, sign := range ")!@#$%^&*(" {
		pair(strconv.Itoa(digit)+string(sign), "Digit"+strconv.Itoa(digit), '0'+digit)
	}
	for i, key := range []string{";:Semicolon", "=+Equal", ",<Comma", "-_Minus", ".>Period", "/?Slash", "`~Backquote"} {
		pair(key[:2], key[2:], 186+i)
	}
	for i, key := range []string{"[{BracketLeft", `\|Backslash`, "]}BracketRight", `'"Quote`} {
		pair(key[:2], key[2:], 219+i)
	}
	return layout
})

// KeyName returns the name that a page sees, for a character or for a key's name in any letter case.
func KeyName(given string) (name string, known bool) {
	if character, size := utf8.DecodeRuneInString(given); size == len(given) && size > 0 {
		return given, !unicode.IsControl(character)
	}
	aliases := map[string]string{
		"space": " ", "return": "Enter", "esc": "Escape", "del": "Delete", "ctrl": "Control", "cmd": "Meta", "command": "Meta",
		"option": "Alt", "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight",
	}
	for name := range Keyboard().Keys {
		if strings.EqualFold(name, given) {
			return name, true
		}
	}
	name, known = aliases[strings.ToLower(given)]
	return name, known
}
