//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// startGroup starts cmd in a group that a shell leads. The shell kills the group when its input
// closes, which happens however the caller dies.
func startGroup(cmd *exec.Cmd) (end func(), err error) {
	leader := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0")
	leader.Dir, leader.Env, leader.SysProcAttr = "/", []string{}, &syscall.SysProcAttr{Setpgid: true}
	if _, err := leader.StdinPipe(); err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}
	end = func() {
		// The group's id cannot be reused before its leader has been waited for.
		_ = syscall.Kill(-leader.Process.Pid, syscall.SIGKILL)
		_ = leader.Wait()
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	if err := cmd.Start(); err != nil {
		end()
		return nil, err
	}
	return end, nil
}
