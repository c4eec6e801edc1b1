package hooks

import (
	"runtime/debug"
	"time"

	"ckpt/internal/engine"
	"ckpt/internal/harness"
	"ckpt/internal/sys/bounded"
)

// usualCall is longer than a call takes unless it has a backlog to read or git to wait for.
const usualCall = 15 * time.Millisecond

// warmUp readies the process for a call that will open the store. Such a call does each thing once,
// so most of its cost is that of a first use.
func (c *call) warmUp(agent harness.Agent, moment harness.Moment) {
	// A collection would cost a usual call a tenth of its time, and more memory than it frees.
	percent := debug.SetGCPercent(-1)
	time.AfterFunc(usualCall, func() { debug.SetGCPercent(percent) })
	go func() {
		bounded.ReserveStack()
		c.log(bounded.Recover(func() error { engine.Rehearse(agent, moment); return nil }), nil)
	}()
}
