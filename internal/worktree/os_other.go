//go:build !unix

package worktree

import (
	"os"
	"os/exec"
	"time"
)

// Without process groups, only git itself is ended.
func endAsGroup(*exec.Cmd) {}
func killGroup(*exec.Cmd)  {}

// ChangeTime returns when a file was last written, or zero if there is none.
func ChangeTime(path string) time.Time {
	info, err := os.Lstat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
