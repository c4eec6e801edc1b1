package engine

import (
	"errors"
	"path/filepath"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
	"ckpt/internal/store/share"
)

// sharingScratch is the store's folder for the temporary copy of a git remote.
const sharingScratch = "sharing"

// Sharing is a push or a pull.
type Sharing struct {
	// Target is a folder or a git remote, and Name what the project is known by there, if not by its history.
	Target, Name string
	// Machine is the origin that pushed items show.
	Machine string
	// All pushes every session, not only the work in hand. DryRun only says what would be pushed.
	All, DryRun bool
	// Trust takes what is pulled as the user's own, removals included.
	Trust bool
}

// Push shares the project's notes, and the work in hand or else all of its checkpoints.
func (e *Engine) Push(request Sharing) (share.Result, error) {
	return e.exchange(request, func(x share.Exchange) (result share.Result, err error) {
		var withheld int
		if x.Work, err = e.newest(&tracked{db: x.Store, Session: store.Session{Agent: manualAgent, Place: e.Place, AgentID: e.Config.AgentID}}); x.Work != nil && !x.All {
			withheld, err = e.keepToOwnWork(x.Store, x.Work)
		}
		if err != nil {
			return result, err
		}
		if result, err = x.Push(); result.Checkpoints > 0 {
			result.Withheld = withheld
		}
		return result, err
	})
}

// keepToOwnWork takes out of a checkpoint what it inherited from sessions of other work, such as a private
// chat before /clear, and says how many lines that were.
func (e *Engine) keepToOwnWork(db *store.Store, saved *checkpoint.Checkpoint) (withheld int, err error) {
	own := checkpoint.Givers{}
	own.Add(saved.Session)
	for later, n := saved, 0; later.Parent != "" && n < maxAncestors; n++ {
		earlier, err := e.lastOfLineage(db, later.Parent)
		if err != nil {
			return 0, err
		}
		if earlier == nil || earlier.Agent != manualAgent && !continues(later, earlier) {
			break
		}
		own.Add(earlier.Session)
		later = earlier
	}
	other := func(giver checkpoint.Giver) bool { return giver != "" && !own.Has(giver) }
	withheld = len(saved.Items) + len(saved.Tasks)
	saved.Items = slices.DeleteFunc(saved.Items, func(item checkpoint.Item) bool { return other(item.Giver) })
	saved.Tasks = slices.DeleteFunc(saved.Tasks, func(task checkpoint.Task) bool { return other(task.Giver) })
	if saved.Check != nil && other(saved.Check.Giver) {
		saved.Check = nil
	}
	if saved.ContextFrom != "" {
		// The checkpoint that holds the context does not go along.
		holder, err := optional(db.Checkpoint(saved.ContextFrom))
		if err != nil {
			return 0, err
		}
		if saved.ContextFrom = ""; holder != nil && !other(checkpoint.GiverOf(holder.Meta)) {
			saved.Context = holder.Context
		} else {
			saved.CriticalKeys = nil
		}
	}
	return withheld - len(saved.Items) - len(saved.Tasks), nil
}

// continues reports whether a session is at the work of an earlier one: it has no goal of its own, or has
// changed one of the same files.
func continues(later, earlier *checkpoint.Checkpoint) bool {
	own := checkpoint.Givers{}
	own.Add(later.Session)
	hasGoal := false
	for _, item := range later.Items {
		if item.Giver != "" && !own.Has(item.Giver) {
			if item.Section == checkpoint.Goal && !item.Stated { // Its own prompts have named no other work.
				return true
			}
			continue
		}
		hasGoal = hasGoal || item.Section == checkpoint.Goal
		if item.Section == checkpoint.Files && slices.ContainsFunc(earlier.Items, func(before checkpoint.Item) bool {
			return before.Section == checkpoint.Files && before.Text == item.Text
		}) {
			return true
		}
	}
	return !hasGoal
}

// Pull takes in what others have pushed for the project.
func (e *Engine) Pull(request Sharing) (share.Result, error) {
	result, err := e.exchange(request, share.Exchange.Pull)
	if db := e.opened(); result.Forgotten > 0 {
		err = errors.Join(err, e.refreshExports(db, result.Gone))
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
		All: request.All, DryRun: request.DryRun, Erase: func() error { return e.erase(db) },
		Redactor: e.redactor, Env: e.Env, Scratch: filepath.Join(e.Paths.Store, sharingScratch), Now: e.Now(),
	})
	// A remote's address can hold a password.
	if err != nil && e.Clean(err.Error()) != err.Error() {
		err = errors.New(e.Clean(err.Error()))
	}
	return result, err
}
