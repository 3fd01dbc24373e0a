//go:build unix

package doctor

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"abg/gateway/local"
)

func checkPermissions(home local.Home) Check {
	const elsewhere = "set ABG_HOME to a folder that you can write to."
	switch info, err := os.Stat(home.Dir); {
	case errors.Is(err, fs.ErrNotExist):
		return Skipped.saying("The state folder %s has not been made yet.", home.Dir)
	case err != nil:
		return Fail.saying("The state folder cannot be used: %v.", err).withFix("Repair that path, or " + elsewhere)
	case !info.IsDir():
		return Fail.saying("%s is not a folder.", home.Dir).withFix("Move it away, or " + elsewhere)
	}
	// With the slash, chmod and chown follow a state folder that is a link.
	quoted := "'" + strings.ReplaceAll(home.Dir, "'", `'\''`) + "/'"
	var open []string
	for _, name := range privateNames(home) {
		info, err := os.Stat(home.Path(name))
		if err != nil {
			continue
		}
		if int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
			return Fail.saying("%s belongs to another user.", home.Path(name)).
				withFix("Run abg as that user, or `sudo chown -R \"$(id -u)\" " + quoted + "`.")
		}
		if info.Mode().Perm()&0o077 != 0 {
			open = append(open, home.Path(name))
		}
	}
	if len(open) > 0 {
		return Fail.saying("Not owner-only: %s.", strings.Join(open, ", ")).withFix("Run `chmod -R go-rwx " + quoted + "`.")
	}
	if err := unix.Access(home.Dir, unix.W_OK); err != nil {
		return Warn.saying("%s cannot be written from here (%v), so no command can start the Gateway.", home.Dir, err).
			withFix("Run `abg start` outside any sandbox, or " + elsewhere)
	}
	return OK.saying("%s and the secrets in it are owner-only.", home.Dir)
}

// privateNames lists what holds a key, a login, or a trace of the user's browsing.
func privateNames(home local.Home) (names []string) {
	for _, pattern := range []string{
		".", "link.json", "endpoint.json", "gateway.sock", "shares.json", "audit*", "extensions/*/config.json", "profiles", "screenshots", "recordings",
	} {
		matches, _ := fs.Glob(os.DirFS(home.Dir), pattern)
		names = append(names, matches...)
	}
	return names
}
