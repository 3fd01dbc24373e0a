package chrome

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// startWithPipes gives the browser its pipe as inherited handles, which a flag names.
func startWithPipes(cmd *exec.Cmd, reads, writes *os.File) error {
	handles := []syscall.Handle{syscall.Handle(reads.Fd()), syscall.Handle(writes.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	return cmd.Start()
}
