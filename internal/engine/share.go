package engine

import (
	"errors"
	"path/filepath"

	"ckpt/internal/share"
)

// sharingScratch is the store's folder for the temporary copy of a git remote.
const sharingScratch = "sharing"

// Sharing is a push or a pull.
type Sharing struct {
	// Target is a folder or a git remote, and Name what the project is known by there, if not by its history.
	Target, Name string
	// Machine is the origin that pushed items show.
	Machine string
	// Trust lets pulled rules and pins be rules and pins.
	Trust bool
}

// Push shares the project's checkpoints and notes.
func (e *Engine) Push(request Sharing) (share.Result, error) {
	return e.exchange(request, share.Exchange.Push)
}

// Pull takes in what others have pushed for the project.
func (e *Engine) Pull(request Sharing) (share.Result, error) {
	result, err := e.exchange(request, share.Exchange.Pull)
	if db := e.shared.store; result.Forgotten > 0 {
		err = errors.Join(err, e.releaseSnapshots(result.Gone), e.refreshExports(db, result.Gone))
	}
	if result.Checkpoints+result.Notes > 0 {
		e.markRepository()
	}
	return result, err
}

func (e *Engine) exchange(request Sharing, run func(share.Exchange) (share.Result, error)) (share.Result, error) {
	db, err := e.store()
	if err != nil {
		return share.Result{}, err
	}
	result, err := run(share.Exchange{
		Store: db, Place: e.Place, Target: request.Target, Name: request.Name, Machine: request.Machine, Trust: request.Trust,
		Redactor: e.redactor, Env: e.Env, Scratch: filepath.Join(e.Paths.Store, sharingScratch), Now: e.Now(),
	})
	// A remote's address can hold a password.
	if err != nil && e.Clean(err.Error()) != err.Error() {
		err = errors.New(e.Clean(err.Error()))
	}
	return result, err
}
