package driver

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"abg/adapters/firefox"
)

// firefoxTemplate is a profile that Firefox has started in once, with no extension. A copy has its databases made and
// the browser's scripts compiled, which saves a third of a start. It is kept until the browser or the settings change.
var firefoxTemplate = sync.OnceValues(func() (string, error) {
	program, err := firefox.Places().Find()
	if err != nil {
		return "", err
	}
	version, err := exec.Command(program, "--full-version").Output()
	if err != nil {
		return "", err
	}
	key := sha256.Sum256(fmt.Append(version, program, firefox.IsolatedPrefs(), testPrefs()))
	dir := filepath.Join(Root(), ".cache", fmt.Sprintf("firefox-profile-%x", key[:6]))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	return dir, makeTemplate(dir)
})

func makeTemplate(dir string) error {
	staging := fmt.Sprint(dir, ".", os.Getpid())
	defer os.RemoveAll(staging)
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	browser, err := firefox.Start(ctx, firefoxOptions(Options{Profile: staging}, ""))
	if err != nil {
		return err
	}
	browser.Close()
	_ = os.Remove(filepath.Join(staging, "lock")) // A link, which is not to be copied.
	// Another package's tests may have been faster.
	if err := os.Rename(staging, dir); !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}
