package hooks

import (
	"runtime/debug"
	"time"

	"ckpt/internal/bounded"
	"ckpt/internal/engine"
	"ckpt/internal/harness"
)

// usualCall is longer than a call takes unless it has a backlog to read or git to wait for.
const usualCall = 15 * time.Millisecond

// warmUp readies the process for a call that will open the store. Such a call does each thing once,
// so most of its cost is that of a first use.
func (c *call) warmUp(agent harness.Agent, moment harness.Moment) {
	go func() {
		reserveStack(-1)
		c.log(bounded.Recover(func() error { engine.Rehearse(agent, moment); return nil }), nil)
	}()
	// A collection would cost a usual call a tenth of its time, and more memory than it frees.
	percent := debug.SetGCPercent(-1)
	time.AfterFunc(usualCall, func() { debug.SetGCPercent(percent) })
}

// reserveStack grows the goroutine's stack in one step, to what SQLite needs. Growing it by halves,
// from deep in a call, reads the tables of every function on it from the binary.
// A negative index leaves the room untouched.
//
//go:noinline
func reserveStack(index int) byte {
	if index < 0 {
		return 0
	}
	var room [48 << 10]byte
	room[index] = 1
	return room[index/2]
}
