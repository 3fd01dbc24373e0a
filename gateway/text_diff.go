package gateway

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"regexp"
	"unicode"

	"abg/adapters"
	"abg/adapters/fault"
)

const excerptRunes = 40

// textDiff shows that a field changed, and roughly where, without its text.
type textDiff struct {
	// Secret is all that is said of a secret field: a hash of a short value is as good as the value.
	Secret       bool   `json:"secret,omitempty"`
	BeforeHash   string `json:"beforeHash,omitempty"`
	AfterHash    string `json:"afterHash,omitempty"`
	BeforeLength *int   `json:"beforeLength,omitempty"`
	AfterLength  *int   `json:"afterLength,omitempty"`
	Excerpt      string `json:"excerpt,omitempty"`
}

// startDiff reads the field if --diff was given. The function that it returns compares that with a value, by default
// the field's at that time, and logs the diff. It gives nil if the field could not be read.
func (in *invocation) startDiff(ctx context.Context) func(after *string) *textDiff {
	if !in.Params.Bool("diff") {
		return func(*string) *textDiff { return nil }
	}
	read := func() (text string, err error) {
		property, err := adapters.GetProperty.On(ctx, in.tab, adapters.GetArgs{Target: in.target(), Property: "editable-value"})
		if err == nil {
			err = json.Unmarshal(property.Value, &text)
		}
		return text, err
	}
	before, err := read()
	return func(after *string) (diff *textDiff) {
		if err == nil && after == nil {
			after = new(string)
			*after, err = read()
		}
		switch {
		case errors.Is(err, fault.SecretField), err == nil && (cardNumber.MatchString(before) || cardNumber.MatchString(*after)):
			diff = &textDiff{Secret: true}
		case err != nil:
			return nil
		default:
			diff = diffTexts([]rune(before), []rune(*after))
		}
		in.row.Note("diff", diff)
		return diff
	}
}

// cardNumber has so few possible values that its hash would give it away.
var cardNumber = regexp.MustCompile(`^\s*(\d[ -]?){13,19}\s*$`)

func diffTexts(before, after []rune) *textDiff {
	hash := func(text []rune) string {
		sum := sha256.Sum256([]byte(string(text)))
		return hex.EncodeToString(sum[:])
	}
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	// Only the shape of the words is left.
	excerpt := append([]rune{}, after[same:min(len(after), same+excerptRunes)]...)
	for i, r := range excerpt {
		if !unicode.IsSpace(r) {
			excerpt[i] = '•'
		}
	}
	return &textDiff{false, hash(before), hash(after), new(len(before)), new(len(after)), string(excerpt)}
}
