// Package bounded keeps the programs that an agent depends on from hanging or crashing.
package bounded

import (
	"fmt"
	"runtime/debug"
	"time"
)

// Recover runs work and turns a panic into an error.
func Recover(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	// A mapped file that shrinks must not kill the process with the status that blocks the agent.
	debug.SetPanicOnFault(true)
	return work()
}

// Run runs work for at most limit, and turns a panic into an error. Work that overruns goes on until the process exits.
func Run[T any](limit time.Duration, work func() (T, error)) (T, error) {
	var value, none T
	done := make(chan error, 1)
	go func() {
		done <- Recover(func() (err error) {
			value, err = work()
			return err
		})
	}()
	select {
	case err := <-done:
		return value, err
	case <-time.After(limit):
		return none, fmt.Errorf("gave up after %v", limit)
	}
}
