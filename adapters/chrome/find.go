package chrome

import "abg/adapters/program"

// Places says where to find Chrome or Chromium.
func Places() program.Places {
	return program.Places{
		Name: "Chrome or Chromium", Variable: "ABG_BROWSER",
		Commands: []string{"google-chrome", "google-chrome-stable", "chromium", "chromium-browser"},
		MacOS:    []string{"Google Chrome.app/Contents/MacOS/Google Chrome", "Chromium.app/Contents/MacOS/Chromium"},
		Windows:  []string{`Google\Chrome\Application\chrome.exe`},
	}
}
