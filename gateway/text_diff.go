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
	"abg/gateway/internal/call"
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

// dryRun checks that a fill could run, and changes nothing.
func dryRun(ctx context.Context, in *call.Invocation) (any, error) {
	diff := startDiff(ctx, in)
	element, err := in.Tab.DryRun(ctx, adapters.WriteRequest{Params: in.Params})
	result := &call.ActionResult{OK: true, DryRun: true, Element: &element}
	diff.addTo(ctx, result, new(in.Params.String("value")))
	return result, err
}

// pendingDiff serves --diff. A nil one does nothing.
type pendingDiff struct {
	in     *call.Invocation
	before string
	err    error
}

func startDiff(ctx context.Context, in *call.Invocation) *pendingDiff {
	if !in.Params.Bool("diff") {
		return nil
	}
	d := &pendingDiff{in: in}
	d.before, d.err = d.read(ctx)
	return d
}

func (d *pendingDiff) read(ctx context.Context) (text string, err error) {
	property, err := adapters.GetProperty.On(ctx, d.in.Tab, adapters.GetArgs{Target: d.in.Target(), Property: "editable-value"})
	if err == nil {
		err = json.Unmarshal(property.Value, &text)
	}
	return text, err
}

// addTo compares the earlier value with after, by default the field's now, and logs the diff. It adds nothing if the field
// could not be read.
func (d *pendingDiff) addTo(ctx context.Context, result *call.ActionResult, after *string) {
	if d == nil {
		return
	}
	if d.err == nil && after == nil {
		after = new(string)
		*after, d.err = d.read(ctx)
	}
	switch {
	case errors.Is(d.err, fault.SecretField), d.err == nil && (cardNumber.MatchString(d.before) || cardNumber.MatchString(*after)):
		result.Diff = &textDiff{Secret: true}
	case d.err != nil:
		return
	default:
		result.Diff = diffTexts([]rune(d.before), []rune(*after))
	}
	d.in.Row.Note("diff", result.Diff)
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
