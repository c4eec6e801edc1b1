package process

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

func exists(pid int) bool {
	const stillActive = 259
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var code uint32
	return windows.GetExitCodeProcess(handle, &code) == nil && code == stillActive
}

func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

// StartPrivate starts cmd. The files that it makes take their rights from their folder.
func StartPrivate(cmd *exec.Cmd) error { return cmd.Start() }
