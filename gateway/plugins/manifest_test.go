package plugins

import "testing"

func TestADomainIsReadAsPeopleWriteIt(t *testing.T) {
	for domain, covers := range map[string]bool{
		"https://example.test/Docs/*": true, "HTTPS://Example.test/Docs/*": true, "\thttps://example.test\t": true, "*://*.test/*": true,
		"https://example.test/docs/*": false, "https://example.test/": false, "https://example": false,
	} {
		manifest := Manifest{Domains: []string{domain}}
		if err := manifest.check("plugin.json", "notes"); err != nil || manifest.Covers("https://example.test/Docs/a") != covers {
			t.Errorf("%q: want %v, got %v", domain, covers, err)
		}
	}
}
