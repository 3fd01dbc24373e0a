package plugins

import (
	"net/url"
	"strings"
	"testing"
)

func FuzzASourceIsNoOptionAndHoldsNoCredential(f *testing.F) {
	// Each with what git is given, or "" if it is refused.
	seeds := map[string]Source{
		"user/repo": "https://github.com/user/repo.git", "HTTPS://example.test:8443/a/b.git": "https://example.test:8443/a/b.git",
		"git@example.test:a/b": "git@example.test:a/b", "ssh://git@[::1]/a": "ssh://git@[::1]/a", "https://token@example.test/a": "", "--upload-pack=x": "",
	}
	for given := range seeds {
		f.Add(given)
	}
	f.Fuzz(func(t *testing.T, given string) {
		source, err := ParseSource(given)
		if want, isSeed := seeds[given]; isSeed && (source != want || (err == nil) != (want != "")) {
			t.Errorf("got %q, %v; want %q", source, err, want)
		}
		if err != nil || source.isFolder() {
			return
		}
		if strings.HasPrefix(string(source), "-") || strings.ContainsAny(string(source), "\x00\r\n") {
			t.Errorf("git would misread %q", source)
		}
		if address, err := url.Parse(string(source)); err == nil && address.User != nil {
			if _, hasPassword := address.User.Password(); hasPassword || address.Scheme == "https" {
				t.Errorf("%q holds a credential", source)
			}
		}
	})
}
