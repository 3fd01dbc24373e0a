//go:build unix

package local

import "syscall"

// detached lets the Gateway outlive the terminal that started it.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
