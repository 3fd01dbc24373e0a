package chrome

import (
	"cmp"
	"os"
	"runtime"
	"strings"
	"unicode"
)

// localeFor returns the variables that let Chrome open a path. On Linux it converts paths with the locale's character
// set, which is ASCII if the locale is unset, C, or not installed.
func localeFor(path string) []string {
	if runtime.GOOS != "linux" || !strings.ContainsFunc(path, func(r rune) bool { return r > unicode.MaxASCII }) {
		return nil
	}
	language := cmp.Or(os.Getenv("LANGUAGE"), os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	return []string{"LC_ALL=C.UTF-8", "LANGUAGE=" + language}
}
