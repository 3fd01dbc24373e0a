package service

import (
	"fmt"
	"path/filepath"
	"strings"
)

func systemd(user, name string, run gateway) Service {
	name += ".service"
	systemctl := func(args ...string) []string { return append([]string{"systemctl", "--user"}, args...) }
	return Service{
		Manager: "systemd", Name: name, text: systemdUnit(run),
		Path:  filepath.Join(folderFrom("XDG_CONFIG_HOME", user, ".config"), "systemd", "user", name),
		probe: systemctl("show-environment"), reload: systemctl("daemon-reload"),
		enable: systemctl("enable", name), disable: systemctl("disable", name), start: systemctl("start", name),
	}
}

const unitFormat = `# %s
[Unit]
Description=Agent Browser Gateway

[Service]
# Through sh, because systemd refuses a program whose path has a quote or a backslash.
ExecStart=/bin/sh -c "exec \"$$0\" start --foreground" %s
%sStandardError=append:%s
# Only after a crash. 0 is abg stop, 1 a taken port or a Gateway that already runs, and 127 a missing abg.
Restart=on-failure
RestartPreventExitStatus=1 127
# The Gateway closes the browsers that it launched.
KillMode=mixed

[Install]
WantedBy=default.target
`

// systemdUnit doubles % everywhere, and $ only in a command line, which is the one place where it is expanded.
func systemdUnit(run gateway) string {
	quote := func(text string) string {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(text) + `"`
	}
	var env strings.Builder
	for _, item := range run.env {
		fmt.Fprintf(&env, "Environment=%s\n", quote(item.name+"="+item.value))
	}
	return fmt.Sprintf(unitFormat, marker, quote(strings.ReplaceAll(run.program, "$", "$$")), &env, strings.ReplaceAll(run.log, "%", "%%"))
}
