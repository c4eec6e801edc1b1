package bounded

import "errors"

// Beside runs both pieces of work at once. A panic of the second becomes an error.
func Beside(first, second func() error) (err error) {
	done := make(chan error, 1)
	go func() { done <- Recover(second) }()
	defer func() { err = errors.Join(err, <-done) }()
	return first()
}
