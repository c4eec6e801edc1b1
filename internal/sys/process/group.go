package process

import (
	"context"
	"errors"
	"os/exec"
	"time"
)

// RunGroup runs cmd until it exits or ctx ends, and then ends every process that it started.
// They also end if the caller is killed. On Unix, one that has left the process group is out of reach.
func RunGroup(ctx context.Context, cmd *exec.Cmd) error {
	cmd.WaitDelay = time.Second // A child may hold the pipes after its parent has answered.
	end, err := startGroup(cmd)
	if err != nil {
		return err
	}
	stop := context.AfterFunc(ctx, func() { _ = cmd.Process.Kill() })
	defer stop()
	defer end()
	switch err := cmd.Wait(); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case !errors.Is(err, exec.ErrWaitDelay):
		return err
	}
	return nil
}
