package firefox

import "abg/adapters/program"

// Places says where to find Firefox.
func Places() program.Places {
	return program.Places{
		Name: "Firefox", Variable: "ABG_FIREFOX",
		Commands: []string{"firefox", "firefox-esr"},
		MacOS:    []string{"Firefox.app/Contents/MacOS/firefox", "Firefox Developer Edition.app/Contents/MacOS/firefox"},
		Windows:  []string{`Mozilla Firefox\firefox.exe`, `Firefox Developer Edition\firefox.exe`},
	}
}
