//go:build unix

package chrome

import (
	"os"
	"os/exec"
)

// startWithPipes gives the browser its pipe as descriptors 3 and 4.
func startWithPipes(cmd *exec.Cmd, reads, writes *os.File) error {
	cmd.ExtraFiles = []*os.File{reads, writes}
	return cmd.Start()
}
