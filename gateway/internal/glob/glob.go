// Package glob matches the patterns that commands take.
package glob

import "strings"

// Match reports whether the pattern covers the whole text. A star matches any run of characters, slashes too.
// Nothing else is special, since URLs are full of question marks and brackets.
func Match(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(text, parts[0])
	if !ok || len(parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}
