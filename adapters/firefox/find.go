package firefox

import "abg/adapters/program"

// Find returns the program that ABG_FIREFOX names, or else an installed Firefox.
func Find() (string, error) {
	return program.Places{
		Variable: "ABG_FIREFOX",
		Commands: []string{"firefox", "firefox-esr"},
		MacOS:    []string{"Firefox.app/Contents/MacOS/firefox", "Firefox Developer Edition.app/Contents/MacOS/firefox"},
		Windows:  []string{`Mozilla Firefox\firefox.exe`, `Firefox Developer Edition\firefox.exe`},
		Missing:  "Firefox is not installed.",
	}.Find()
}
