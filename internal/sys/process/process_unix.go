//go:build unix

package process

import (
	"errors"
	"syscall"
)

func exists(pid int) bool {
	err := syscall.Kill(pid, 0)
	return err == nil || errors.Is(err, syscall.EPERM)
}

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
