//go:build unix

package process

import (
	"os/exec"
	"sync"
	"syscall"
)

var umaskLock sync.Mutex

// StartPrivate starts cmd so that the files which it makes are the user's alone. The mask is the whole
// process's, so a file that another goroutine makes at that moment is private too.
func StartPrivate(cmd *exec.Cmd) error {
	umaskLock.Lock()
	defer umaskLock.Unlock()
	defer syscall.Umask(syscall.Umask(0o077))
	return cmd.Start()
}
