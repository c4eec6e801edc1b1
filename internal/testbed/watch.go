package testbed

import (
	"os"

	"ckpt/internal/store/watchdog"
)

// Watch runs the watcher until the test ends. The channel is closed when it has exited.
func (h *Home) Watch() <-chan struct{} {
	h.T.Helper()
	cmd := h.Command(Binary("ckpt-watch"))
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
		if _, err := watchdog.Stop(h.Paths()); err != nil {
			h.T.Error(err)
			_ = cmd.Process.Kill()
		}
		<-exited
	})
	Eventually(h.T, "the watcher runs", func() bool { return watchdog.Look(h.Paths()).PID == cmd.Process.Pid })
	return exited
}
