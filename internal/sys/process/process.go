// Package process tells whether another process lives, and starts one that outlives its parent.
package process

import (
	"bytes"
	"os"
	"os/exec"
	"strconv"
)

// Birth returns a mark that tells the process from a later one with the same id.
// It is empty where the system has no /proc.
func Birth(pid int) string {
	if pid <= 0 {
		return ""
	}
	_, birth := status(pid)
	return birth
}

// Alive reports whether the process with this id and birth mark is still running.
func Alive(pid int, birth string) bool {
	if pid <= 0 || !exists(pid) {
		return false
	}
	state, current := status(pid)
	return state != "Z" && (birth == "" || current == "" || birth == current)
}

func status(pid int) (state, birth string) {
	const startTimeField = 19
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The fields follow the program's name, which is in brackets and may hold anything.
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= startTimeField {
		return "", ""
	}
	return string(fields[0]), string(fields[startTimeField])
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
