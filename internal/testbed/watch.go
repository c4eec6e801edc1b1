package testbed

import (
	"os"
	"os/exec"

	"ckpt/internal/sys/watchlock"
)

// Watch runs the watcher until the test ends. The channel is closed when it has exited.
func (h *Home) Watch() <-chan struct{} {
	h.T.Helper()
	return h.WatchWith(h.Command(Binary("ckpt-watch")))
}

// WatchWith is Watch with a command that becomes the watcher.
func (h *Home) WatchWith(cmd *exec.Cmd) <-chan struct{} {
	h.T.Helper()
	cmd.Stderr = os.Stderr
	if err := cmd.Start(); err != nil {
		h.T.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = cmd.Wait()
	}()
	h.T.Cleanup(func() {
		if _, err := watchlock.Stop(h.Paths().Run()); err != nil {
			h.T.Error(err)
			_ = cmd.Process.Kill()
		}
		<-exited
	})
	Eventually(h.T, "the watcher runs", func() bool { return watchlock.Look(h.Paths().Run()).PID == cmd.Process.Pid })
	return exited
}
