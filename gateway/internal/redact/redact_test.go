package redact_test

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"math/rand/v2"
	"strings"
	"testing"

	"abg/gateway/internal/redact"
)

// check takes an empty wanted value for one that stays as it is.
func check(t *testing.T, clean func(string) string, cases map[string]string) {
	t.Helper()
	for given, want := range cases {
		if got := clean(given); got != cmp.Or(want, given) {
			t.Errorf("%s gives %s", given, got)
		}
	}
}

func TestAnAddressKeepsItsWordsAndNoToken(t *testing.T) {
	check(t, redact.Address, map[string]string{
		"https://a1b2c3d4e5f6.example.test:8443/blog/2026/how-to-install-python3-on-ubuntu-24.04/": "",
		"https://example.test/docs/Web/API/XMLHttpRequest/getAllResponseHeaders":                   "",
		"https://example.test/wiki/%E6%97%A5%E6%9C%AC%E8%AA%9E/issues/1234567":                     "",
		"https://example.test/password/reset/new":                                                  "",
		"*/api/v2/*": "",
		"https://ada:hunter2@example.test/a?b=c#d":                            "https://example.test/a",
		"https://example.test/verify-email/481516":                            "https://example.test/verify-email/REDACTED",
		"https://example.test/invite/aB3xK9/accept":                           "https://example.test/invite/REDACTED/accept",
		"https://example.test/d/550e8400-e29b-41d4-a716-446655440000/edit":    "https://example.test/d/REDACTED/edit",
		"https://example.test/cart;jsessionid=1A530637289A03B07199A44E8D5314": "https://example.test/REDACTED",
		"*/hooks/eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln/*":                 "*/hooks/REDACTED/*",
	})
	random, token := rand.NewChaCha8([32]byte{}), make([]byte, 16)
	for range 5000 {
		_, _ = random.Read(token)
		check(t, redact.Address, map[string]string{
			"/s/" + hex.EncodeToString(token): "/s/REDACTED", "/s/" + base64.RawURLEncoding.EncodeToString(token): "/s/REDACTED",
		})
	}
}

func TestASelectorKeepsNoValueAndNoToken(t *testing.T) {
	check(t, redact.Selector, map[string]string{
		`#login input[name=password][type="password"], [aria-label='Sure?'] a[href^="/help/"]`: "",
		`input[value="hunter\"2]"] + b`:                  `input[value="REDACTED"] + b`,
		`[data-value^=hunter i]`:                         `[data-value^="REDACTED"]`,
		`a[href='/reset/9f86d081884c7d659a2f?user=ada']`: `a[href="/reset/REDACTED"]`,
		`a[href*="token=abc"]`:                           `a[href*="token"]`,
		`[data-key="9f86d081884c7d659a2f"]`:              `[data-key="REDACTED"]`,
	})
}

func TestTokensAreToldFromOrdinaryText(t *testing.T) {
	const mixed, hash = "q7Zr2LmX9vKd4TbW8nYc3HsJ6pFg1RaE", "9fceb02d0ae598e95dc970b74767f19372d61af8"
	key := strings.Repeat(mixed+"/\n", 3) + "AA=="
	for text, want := range map[string]string{
		"Use ghp_" + hash + ".":         "ghp_" + hash,
		mixed:                           mixed,
		"API_KEY=" + hash + "\nDEBUG=1": hash,
		`localStorage.setItem("token", "` + hash + `")`:                       hash,
		"Authorization: Bearer " + hash:                                       hash,
		"-----BEGIN PRIVATE KEY-----\n" + key + "\n-----END PRIVATE KEY-----": key,
		"Fixed in " + hash + ", order 123e4567-e89b-12d3-a456-426614174000":   "",
		"See https://docs.example.test/d/" + mixed + "/edit?id=" + mixed:      "",
		"token = readTheAccessTokenFromTheSettingsFile2()":                    "",
		"sk-learn-is-a-library-for-python3, password: ask-the-administrator":  "",
	} {
		if got := strings.Join(redact.Tokens(text), " "); got != want {
			t.Errorf("in %q: got %q, want %q", text, got, want)
		}
	}
}
