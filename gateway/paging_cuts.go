package gateway

import (
	"encoding/json"
	"strings"
	"unicode/utf8"

	"abg/adapters"
)

// A cutter returns a part of the content, and the offset of the rest or 0.
type cutter func(content adapters.Content, offset, maxChars int) (part any, next int)

func cutText(content adapters.Content, offset, maxChars int) (any, int) {
	_, text := splitRunes(content.Text, offset)
	if part, rest := splitRunes(text, maxChars); maxChars > 0 && rest != "" {
		return part, offset + maxChars
	}
	return text, 0
}

// cutLines keeps lines whole, since half a ref is another element's ref.
func cutLines(content adapters.Content, offset, maxChars int) (any, int) {
	_, text := splitRunes(content.Text, offset)
	part, rest := splitRunes(text, maxChars)
	if maxChars == 0 || rest == "" {
		return text, 0
	}
	end := strings.LastIndexByte(part, '\n') + 1
	if end == 0 {
		end = strings.IndexByte(text, '\n') + 1
	}
	if end == 0 || end == len(text) {
		return text, 0
	}
	return text[:end], offset + utf8.RuneCountInString(text[:end])
}

func cutItems(content adapters.Content, offset, maxChars int) (any, int) {
	items := append([]json.RawMessage{}, content.Items[min(offset, len(content.Items)):]...)
	chars := len("[")
	for i, item := range items {
		if chars += utf8.RuneCount(item) + len(","); maxChars > 0 && chars > maxChars && i > 0 {
			return items[:i], offset + i
		}
	}
	return items, 0
}

func splitRunes(text string, n int) (head, rest string) {
	for i := range text {
		if n == 0 {
			return text[:i], text[i:]
		}
		n--
	}
	return text, ""
}
