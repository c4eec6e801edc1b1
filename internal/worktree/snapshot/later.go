package snapshot

import (
	"context"
	"slices"
	"time"

	"ckpt/internal/shell/risky"
	"ckpt/internal/worktree"
)

// ReasonLater is why an undo leaves a file that the command could have taken.
const ReasonLater = "changed or deleted after the command"

// Later is what is known of the work that followed a command.
type Later struct {
	// Ended, unless zero, is a moment by which the command had ended.
	Ended time.Time
	// Trees are the snapshots since, and Changed the files and folders that sessions have changed by name, oldest first.
	Trees, Changed []Dated
}

// Dated is a tree or a path, with its time.
type Dated struct {
	Name string
	At   time.Time
}

// isVague reports whether the command line leaves open which files were taken, or what was put there.
func (s Scope) isVague() bool { return s.Unsure || s.Action == risky.Overwrites }

// laterWork returns a test for the changes in a vague scope that are not the command's doing.
func laterWork(ctx context.Context, r *worktree.Repo, scope Scope, before Before) (func(Change) bool, error) {
	later, err := before.Later()
	if err != nil {
		return nil, err
	}
	taken, seen, err := firstTaken(ctx, r, scope, before, later.Trees)
	files, folders := map[string]bool{}, omissions{}
	for _, one := range later.Changed {
		// What a snapshot already lacked did not go with its folder.
		if files[one.Name] = true; taken == nil || one.At.Before(seen) {
			folders[one.Name] = one.Name
		}
	}
	return func(c Change) bool {
		switch {
		case taken != nil && !taken[c.Path]:
			return true
		case scope.Action == risky.Reverts, scope.Action != risky.Overwrites && c.Kind != Added:
			return false // What the command left is known, so a later edit shows in the content.
		}
		return files[c.Path] || folders.reason(c.Path) != "" ||
			c.Kind == Modified && !later.Ended.IsZero() && worktree.ChangeTime(r.Abs(c.Path)).After(later.Ended)
	}, err
}

// firstTaken returns the files that differ in the first later snapshot to show the command's work, and its time.
// One that shows none may have been taken while the command waited to run.
func firstTaken(ctx context.Context, r *worktree.Repo, scope Scope, before Before, trees []Dated) (map[string]bool, time.Time, error) {
	covers := scope.covers(before.Details)
	shows := func(c Change) bool {
		return covers(c.Path) && (c.Kind == Added || c.Kind == Modified && (scope.Action == risky.Overwrites || scope.Action == risky.Reverts))
	}
	for _, tree := range trees {
		changes, err := compareTrees(ctx, r, tree.Name, before.Tree)
		if err != nil {
			return nil, time.Time{}, err
		}
		if slices.ContainsFunc(changes, shows) {
			taken := make(map[string]bool, len(changes))
			for _, change := range changes {
				taken[change.Path] = true
			}
			return taken, tree.At, nil
		}
	}
	return nil, time.Time{}, nil
}
