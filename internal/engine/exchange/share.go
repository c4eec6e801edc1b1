package exchange

import (
	"errors"
	"path/filepath"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine"
	"ckpt/internal/engine/forgetting"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/store"
	"ckpt/internal/store/share"
)

// SharingScratch is the store's folder for the temporary copy of a git remote.
const SharingScratch = "sharing"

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
func Push(ws *workspace.Workspace, request Sharing) (share.Result, error) {
	return exchange(ws, request, func(x share.Exchange) (result share.Result, err error) {
		var withheld, chats int
		isMoreThanTalk := func(saved *checkpoint.Checkpoint) bool {
			own := *saved
			if _, err := keepToOwnWork(ws, x.Store, &own); err != nil || isWork(&own) { // An error is met again below.
				return true
			}
			chats++
			return false
		}
		if !x.All {
			x.Work, err = engine.InHand(ws, isMoreThanTalk)
		}
		if x.Work != nil {
			withheld, err = keepToOwnWork(ws, x.Store, x.Work)
		}
		if err != nil {
			return result, err
		}
		if result, err = x.Push(); result.Checkpoints > 0 {
			result.Withheld = withheld
		}
		result.Chats = chats
		return result, err
	})
}

// keepToOwnWork takes out of a checkpoint what it has of other work, such as a private
// chat before /clear, and says how many lines that were.
func keepToOwnWork(ws *workspace.Workspace, db *store.Store, saved *checkpoint.Checkpoint) (withheld int, err error) {
	withheld = len(saved.Items) + len(saved.Tasks)
	if err := dropEarlierPieces(db, saved); err != nil {
		return 0, err
	}
	own := checkpoint.ProvenanceSet{}
	own.Add(saved.Session)
	for later, n := saved, 0; later.Parent != "" && n < engine.MaxAncestors; n++ {
		earlier, err := engine.LastOfLineage(ws, db, later.Parent)
		if err != nil {
			return 0, err
		}
		if earlier == nil || earlier.Agent != workspace.ManualAgent && !continues(later, earlier) {
			break
		}
		own.Add(earlier.Session)
		later = earlier
	}
	other := func(provenance checkpoint.Provenance) bool { return provenance != "" && !own.Has(provenance) }
	saved.KeepItems(slices.DeleteFunc(slices.Clone(saved.Items), func(item checkpoint.Item) bool { return other(item.Provenance) }))
	saved.Tasks = slices.DeleteFunc(slices.Clone(saved.Tasks), func(task checkpoint.Task) bool { return other(task.Provenance) })
	if saved.Check != nil && other(saved.Check.Provenance) {
		saved.Check = nil
	}
	if saved.ContextFrom != "" {
		// The checkpoint that holds the context does not go along.
		holder, err := workspace.Optional(db.Checkpoint(saved.ContextFrom))
		if err != nil {
			return 0, err
		}
		if saved.ContextFrom = ""; holder != nil && !other(checkpoint.ProvenanceOf(holder.Meta)) {
			saved.Context = holder.Context
		} else {
			saved.CriticalKeys = nil
		}
	}
	return withheld - len(saved.Items) - len(saved.Tasks), nil
}

// dropEarlierPieces takes out the turns that a checkpoint's session spent on other work, but for the rules that outlast it.
func dropEarlierPieces(db *store.Store, saved *checkpoint.Checkpoint) error {
	all, err := db.Checkpoints(store.Filter{Session: saved.Session})
	at := slices.IndexFunc(all, func(m checkpoint.Meta) bool { return m.WorkID() != saved.WorkID() && m.Created.Before(saved.Created) })
	if at < 0 {
		return err
	}
	earlier, err := db.Load(all[at])
	if err != nil {
		return err
	}
	// Lines from events, such as commits, name no turn.
	last, lines := 0, map[string]bool{}
	for _, item := range earlier.Items {
		if !item.Inherited {
			last, lines[item.Text] = max(last, item.Turn), item.Kind != checkpoint.KindTurn && item.Section != checkpoint.Failing
		}
	}
	saved.KeepItems(slices.DeleteFunc(slices.Clone(saved.Items), func(item checkpoint.Item) bool {
		before := item.Turn > 0 && item.Turn <= last || item.Turn == 0 && lines[item.Text]
		return before && !item.Inherited && !item.Pinned && item.Section != checkpoint.Rules
	}))
	saved.Tasks = slices.DeleteFunc(slices.Clone(saved.Tasks), func(task checkpoint.Task) bool {
		return slices.ContainsFunc(earlier.Tasks, func(old checkpoint.Task) bool { return old.Title == task.Title })
	})
	return nil
}

// continues reports whether a session is at the work of an earlier one: it has changed one of the same files, or
// has no goal of its own and they are more than talk. It asks more than inheriting does, since a mistake here
// cannot be taken back.
func continues(later, earlier *checkpoint.Checkpoint) bool {
	own := checkpoint.ProvenanceSet{}
	own.Add(later.Session)
	hasGoal := false
	for _, item := range later.Items {
		if item.Provenance != "" && !own.Has(item.Provenance) {
			if item.Section == checkpoint.Goal && !item.Explicit { // Its own prompts have named no other work.
				return isWork(later) || isWork(earlier)
			}
			continue
		}
		hasGoal = hasGoal || item.Section == checkpoint.Goal
		if item.Section == checkpoint.Files && !policy.IsCommonFile(item.Text) && slices.ContainsFunc(earlier.Items, func(before checkpoint.Item) bool {
			return before.Section == checkpoint.Files && before.Text == item.Text
		}) {
			return true
		}
	}
	return !hasGoal && (isWork(later) || isWork(earlier))
}

// isWork tells a checkpoint from that of a chat: it has a changed file, a check, a task, or something saved on purpose.
func isWork(saved *checkpoint.Checkpoint) bool {
	return saved.Check != nil || len(saved.Tasks) > 0 || saved.Trigger.Explicit() ||
		slices.ContainsFunc(saved.Items, func(item checkpoint.Item) bool {
			return item.Section == checkpoint.Files || item.Explicit && (item.External || item.Section != checkpoint.Rules)
		})
}

// Pull takes in what others have pushed for the project.
func Pull(ws *workspace.Workspace, request Sharing) (share.Result, error) {
	return exchange(ws, request, func(x share.Exchange) (share.Result, error) {
		in, err := x.Fetch()
		if err == nil && len(in.Removals) > 0 {
			in.Retyped, err = forgetting.Pulled(ws, x.Store, in.Removals)
			in.Forgotten -= in.Retyped
		}
		if err == nil {
			// Afterwards, a checkpoint of a commit that is not here would look like an earlier project's.
			ws.MarkRepository()
			err = in.Add()
		}
		return in.Result, err
	})
}

func exchange(ws *workspace.Workspace, request Sharing, run func(share.Exchange) (share.Result, error)) (share.Result, error) {
	db, err := ws.Store()
	if err != nil {
		return share.Result{}, err
	}
	result, err := run(share.Exchange{
		Store: db, Place: ws.Place, Target: request.Target, Name: request.Name, Machine: request.Machine, Trust: request.Trust,
		All: request.All, DryRun: request.DryRun,
		Redactor: ws.Redactor, Env: ws.Env, Scratch: filepath.Join(ws.Paths.Store, SharingScratch), Now: ws.Now(),
	})
	// A remote's address can hold a password.
	if err != nil && ws.Clean(err.Error()) != err.Error() {
		err = errors.New(ws.Clean(err.Error()))
	}
	return result, err
}
