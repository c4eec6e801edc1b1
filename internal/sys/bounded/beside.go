package bounded

import "errors"

// Beside runs both pieces of work at once. A panic of the second becomes an error.
func Beside(first, second func() error) (err error) {
	done := make(chan error, 1)
	go func() {
		ReserveStack()
		done <- Recover(second)
	}()
	defer func() { err = errors.Join(err, <-done) }()
	return first()
}

// ReserveStack grows the calling goroutine's stack in one step, to what SQLite needs. A stack that
// grows deep in a call makes the runtime read the tables of every function on it, page fault by page fault.
func ReserveStack() { largeFrame(-1) }

// largeFrame leaves its room untouched if index is negative.
//
//go:noinline
func largeFrame(index int) byte {
	if index < 0 {
		return 0
	}
	var room [48 << 10]byte
	room[index] = 1
	return room[index/2]
}
