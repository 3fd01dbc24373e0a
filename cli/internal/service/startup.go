package service

import (
	"path/filepath"
	"strings"
)

// startupFolder is the way on Windows, where a service or a task at logon needs an administrator.
func startupFolder(user, name string, run gateway) Service {
	name += ".cmd"
	programs := filepath.Join(folderFrom("APPDATA", user, "AppData", "Roaming"), "Microsoft", "Windows", "Start Menu", "Programs")
	return Service{Manager: "startup-folder", Name: name, Path: filepath.Join(programs, "Startup", name), text: startupScript(run)}
}

// startupScript runs plain `abg start`, which detaches, so that no console window stays open.
func startupScript(run gateway) string {
	// Between quotes only % is special, once delayed expansion is off. A Windows path cannot hold a quote.
	quote := func(text string) string { return `"` + strings.ReplaceAll(text, "%", "%%") + `"` }
	lines := []string{"@echo off", "rem " + marker, "setlocal DisableDelayedExpansion", "rem The rest is UTF-8.", "chcp 65001 >nul"}
	for _, item := range run.env {
		lines = append(lines, "set "+quote(item.name+"="+item.value))
	}
	return strings.Join(append(lines, quote(run.program)+" start >nul", ""), "\r\n")
}
