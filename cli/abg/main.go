// Command abg lets an agent read and operate the browser tabs that a person shares.
package main

import (
	"os"

	"abg/cli/internal/command"
)

func main() {
	os.Exit(command.Run(os.Args[1:], command.SystemStreams()))
}
