package firefox

import (
	"unsafe"

	"golang.org/x/sys/windows"

	"abg/adapters/program"
)

// systemFlags keep firefox.exe, which only starts the real browser, running for as long as that does.
func systemFlags() []string { return []string{"--wait-for-browser"} }

// endWithThisProcess puts the browser in a job, which Windows ends when this process no longer holds it.
func endWithThisProcess(browser *program.Running) error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	go func() {
		<-browser.Exited()
		_ = windows.CloseHandle(job)
	}()
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(browser.PID()))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	return windows.AssignProcessToJobObject(job, process)
}
