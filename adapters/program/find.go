// Package program finds and runs a browser's program. What is said to it is up to each browser's package.
package program

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"abg/adapters/fault"
)

// Places are where a browser is usually installed.
type Places struct {
	Name string
	// Variable names a program to use instead.
	Variable string
	// Commands are looked for in PATH.
	Commands []string
	// MacOS is relative to the Applications folders, and Windows to the folders for programs.
	MacOS, Windows []string
}

// Find returns the program that the variable names, or else the first one installed.
func (p Places) Find() (string, error) {
	if named := os.Getenv(p.Variable); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", p.Failure("%s is not a program: %v.", p.Variable, err)
		}
		return path, nil
	}
	for _, candidate := range p.candidates() {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", p.Failure("No %s was found.", p.Name)
}

// Failure is a launch that failed, with this browser's hint.
func (p Places) Failure(format string, args ...any) error {
	return fault.New(fault.LaunchFailed, format, args...).
		WithHint("Install " + p.Name + ", or set " + p.Variable + " to its program and run `abg stop`.")
}

func (p Places) candidates() []string {
	var roots, programs []string
	switch runtime.GOOS {
	case "darwin":
		roots, programs = []string{"/Applications", filepath.Join(os.Getenv("HOME"), "Applications")}, p.MacOS
	case "windows":
		roots, programs = []string{os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)"), os.Getenv("LocalAppData")}, p.Windows
	}
	candidates := append([]string{}, p.Commands...)
	for _, root := range roots {
		for _, program := range programs {
			candidates = append(candidates, filepath.Join(root, program))
		}
	}
	return candidates
}
