package chrome

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"abg/adapters/fault"
)

// Find returns the program that ABG_BROWSER names, or else an installed Chrome or Chromium.
func Find() (string, error) {
	if named := os.Getenv("ABG_BROWSER"); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fault.New(fault.LaunchFailed, "ABG_BROWSER is not a program: %v.", err)
		}
		return path, nil
	}
	for _, candidate := range installPlaces() {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fault.New(fault.LaunchFailed, "Neither Chrome nor Chromium is installed.")
}

func installPlaces() []string {
	places := []string{"google-chrome", "google-chrome-stable", "chromium", "chromium-browser"}
	switch runtime.GOOS {
	case "darwin":
		for _, root := range []string{"/Applications", filepath.Join(os.Getenv("HOME"), "Applications")} {
			places = append(places, root+"/Google Chrome.app/Contents/MacOS/Google Chrome", root+"/Chromium.app/Contents/MacOS/Chromium")
		}
	case "windows":
		for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
			places = append(places, filepath.Join(os.Getenv(variable), `Google\Chrome\Application\chrome.exe`))
		}
	}
	return places
}
