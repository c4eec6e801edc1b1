//go:build unix

package worktree

import (
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// endAsGroup makes a cancelled command end with its children, such as a filter. They are asked
// first, so that git removes its lock files.
func endAsGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}

// killGroup ends the children that did not listen.
func killGroup(cmd *exec.Cmd) {
	if cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
}

// ChangeTime returns when a file was last written, moved or given other permissions, or zero if there is none.
func ChangeTime(path string) time.Time {
	var status unix.Stat_t
	if unix.Lstat(path, &status) != nil {
		return time.Time{}
	}
	return time.Unix(status.Ctim.Unix())
}
