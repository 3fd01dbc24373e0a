//go:build unix

package command

import (
	"os/exec"
	"syscall"
)

// become replaces this process, so that a service manager's signals reach the Gateway itself.
func become(cmd *exec.Cmd) error { return syscall.Exec(cmd.Path, cmd.Args, cmd.Environ()) }
