package flow

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"abg/adapters"
)

// fingerprintsKey is the key of a step that finds an element by its position. It has a Fingerprint for each such selector.
const fingerprintsKey = "fingerprints"

// Fingerprint tells an element from another in its position. It is a hash, so that a flow holds no text of the page.
func Fingerprint(element adapters.Location) string {
	sum := sha256.Sum256([]byte(strings.Join(element.Shows, "\x00")))
	return hex.EncodeToString(sum[:6])
}

// Fingerprints are by the selector's parameter.
func (s Step) Fingerprints() map[string]string {
	given, _ := s[fingerprintsKey].(map[string]any)
	fingerprints := map[string]string{}
	for param, value := range given {
		fingerprints[param], _ = value.(string)
	}
	return fingerprints
}

func (s Step) addFingerprint(param string, element adapters.Location) {
	if s[fingerprintsKey] == nil {
		s[fingerprintsKey] = map[string]any{}
	}
	s[fingerprintsKey].(map[string]any)[param] = Fingerprint(element)
}

func (s Step) checkFingerprints() error {
	if _, ok := s[fingerprintsKey].(map[string]any); !ok && s[fingerprintsKey] != nil {
		return invalid("Its %q must be an object.", fingerprintsKey)
	}
	for param := range s.Fingerprints() {
		if s[param] == nil || !slices.Contains(slices.Collect(maps.Values(RefParams())), param) {
			return invalid("It has a fingerprint for %.64q, and no such selector.", param)
		}
	}
	return nil
}
