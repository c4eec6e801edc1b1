package process

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// detached gives a hidden console, which children share. With none, each git would open a window of its own.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}

// StartPrivate starts cmd. The files that it makes take their rights from their folder.
func StartPrivate(cmd *exec.Cmd) error { return cmd.Start() }
