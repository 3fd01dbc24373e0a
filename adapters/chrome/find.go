package chrome

import "abg/adapters/program"

// Find returns the program that ABG_BROWSER names, or else an installed Chrome or Chromium.
func Find() (string, error) {
	return program.Places{
		Variable: "ABG_BROWSER",
		Commands: []string{"google-chrome", "google-chrome-stable", "chromium", "chromium-browser"},
		MacOS:    []string{"Google Chrome.app/Contents/MacOS/Google Chrome", "Chromium.app/Contents/MacOS/Chromium"},
		Windows:  []string{`Google\Chrome\Application\chrome.exe`},
		Missing:  "Neither Chrome nor Chromium is installed.",
	}.Find()
}
