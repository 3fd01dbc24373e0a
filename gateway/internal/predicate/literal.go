package predicate

import (
	"encoding/json"
	"regexp"
	"strconv"

	"github.com/tdewolff/parse/v2/js"
)

// literal returns a string, a float64, a bool or nil.
func literal(expression js.IExpr) (any, error) {
	node, ok := expression.(*js.LiteralExpr)
	if !ok {
		return nil, refusal("something else where it needs a literal")
	}
	switch source := string(node.Data); node.TokenType {
	case js.TrueToken, js.FalseToken:
		return node.TokenType == js.TrueToken, nil
	case js.NullToken:
		return nil, nil
	case js.StringToken:
		return unquote(source)
	default:
		if number, err := strconv.ParseFloat(source, 64); err == nil {
			return number, nil
		}
		return nil, refusal("a literal that is not a string, a decimal number, true, false or null")
	}
}

// unquote respells a JavaScript string as a JSON one, which differs in its quotes and has fewer escapes.
func unquote(source string) (text string, err error) {
	body := regexp.MustCompile(`(?s)\\.|["\t]`).ReplaceAllStringFunc(source[1:len(source)-1], func(piece string) string {
		switch piece {
		case `"`:
			return `\"`
		case "\t":
			return `\t`
		case `\'`:
			return `'`
		case `\x`:
			return `\u00`
		}
		return piece
	})
	if json.Unmarshal([]byte(`"`+body+`"`), &text) != nil {
		return "", refusal("an unknown escape in a string; write a backslash as two")
	}
	return text, nil
}
