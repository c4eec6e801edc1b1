// Package process tells whether another process lives and how it was called, and starts one that outlives its parent.
package process

import "os/exec"

// Birth returns a mark that tells the process from a later one with the same id, or "" if there is no such process.
func Birth(pid int) string {
	if pid <= 0 {
		return ""
	}
	birth, _ := status(pid)
	return birth
}

// Alive reports whether the process with this id and birth mark is still running.
func Alive(pid int, birth string) bool {
	if pid <= 0 || !exists(pid) {
		return false
	}
	current, ended := status(pid)
	return !ended && (birth == "" || current == "" || birth == current)
}

// Args returns a process's command line, or nil if it cannot be read.
func Args(pid int) []string {
	if pid <= 0 {
		return nil
	}
	return args(pid)
}

// Detach starts cmd in a session of its own. With its streams left nil it holds none of the
// caller's pipes, on which a client would wait.
func Detach(cmd *exec.Cmd) error {
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
