// Package share exchanges one project's checkpoints, notes and tombstones with a shared folder or a git
// remote. Each is a file of its own there, so merging is a union.
package share

import (
	"errors"
	"fmt"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/redact"
	"ckpt/internal/store"
)

// Exchange is one push or pull.
type Exchange struct {
	Store *store.Store
	// Place is the project to share, and the work tree that pulled checkpoints go to.
	Place checkpoint.Place
	// Target is a folder, or the name, path or URL of a git remote.
	Target string
	// Name, if not empty, is what the project is known by, in place of its history or folder.
	Name string
	// Machine is how what is pushed will show its origin.
	Machine string
	// Trust lets pulled rules and pins be rules and pins.
	Trust    bool
	Redactor *redact.Redactor
	// Env is git's environment, and Scratch a folder for its temporary files.
	Env     []string
	Scratch string
	Now     time.Time
}

// Result counts what was added on the other side of an exchange.
type Result struct {
	Checkpoints int `json:"checkpoints"`
	Notes       int `json:"notes"`
	Forgotten   int `json:"forgotten"`
	// Skipped says what could not be read, and why.
	Skipped []string `json:"skipped,omitempty"`
	// Gone are the checkpoints that a pull removed here because they were forgotten elsewhere.
	Gone []checkpoint.Meta `json:"-"`
}

// Push adds to the target what it lacks, and removes from it what was forgotten.
func (x Exchange) Push() (result Result, err error) {
	err = x.withTarget(true, func(t target, self identity, names []string) error {
		if len(names) == 0 {
			names = []string{self.String()}
		}
		for _, name := range names {
			if err := t.update(name, func(b *box) error { return x.push(b, &result) }); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return result, fmt.Errorf("push to %s: %w", x.Target, err)
	}
	return result, nil
}

// Pull adds to the store what it lacks, and forgets what the target says was forgotten.
func (x Exchange) Pull() (result Result, err error) {
	err = x.withTarget(false, func(t target, _ identity, names []string) error {
		if len(names) == 0 {
			return errors.New("nothing has been pushed there for this project; push first, or give both sides the same --name")
		}
		for _, name := range names {
			if err := t.read(name, func(b *box) error { return x.pull(b, &result) }); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return result, fmt.Errorf("pull from %s: %w", x.Target, err)
	}
	return result, nil
}

func (r *Result) count(t store.Tombstone) {
	if t.Kind != store.KindLineAgain {
		r.Forgotten++
	}
}

// passOver records a file that cannot be read. Any other error stands.
func (r *Result) passOver(err error) error {
	if errors.Is(err, store.ErrDamaged) || errors.Is(err, store.ErrNewer) {
		r.Skipped = append(r.Skipped, err.Error())
		return nil
	}
	return err
}
