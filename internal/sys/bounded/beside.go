package bounded

import (
	"errors"
	"sync"
)

// Beside runs both pieces of work at once. A panic of the second becomes an error.
func Beside(first, second func() error) (err error) {
	done := make(chan error, 1)
	go func() { done <- Recover(second) }()
	defer func() { err = errors.Join(err, <-done) }()
	return first()
}

// InBackground starts some work, and returns a function that waits for its result.
func InBackground[T any](work func() (T, error)) func() (T, error) {
	result := sync.OnceValues(work)
	go func() { _, _ = result() }()
	return result
}
