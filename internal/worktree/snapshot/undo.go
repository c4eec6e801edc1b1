package snapshot

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/shell/risky"
	"ckpt/internal/store/objects"
	"ckpt/internal/worktree"
)

// Before is a work tree as a command found it.
type Before struct {
	Snapshot
	Guard
	// Branch and Head are where it was.
	Branch, Head string
	// Later is asked only where the command line does not tell what was taken.
	Later func() (Later, error)
}

// ReasonEdited is why an undo leaves a file that the command took.
const ReasonEdited = "changed again since"

// No snapshot is taken after a command, so an undo works out from each scope what the command left
// at a path. A file that is still so comes back. One that is not has later edits, which are kept.

// aftermath tells whether one scope touched a change's path, and what it left there: an object, or "" for no file.
type aftermath func(Change) (left string, touched bool)

// PlanUndo works out how to bring back what a command took from the disk, of which present was just taken.
func PlanUndo(ctx context.Context, r *worktree.Repo, present Snapshot, before Before) (Plan, error) {
	changes, err := compareTrees(ctx, r, present.Tree, before.Tree)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Changes: []Change{}, Skipped: []checkpoint.LeftOut{}, modes: before.Modes}
	planned, left := map[string]bool{}, map[string]string{}
	for _, scope := range before.Scopes {
		chosen, err := undoScope(ctx, r, scope, present, before, changes, left)
		if err != nil {
			return Plan{}, err
		}
		for _, change := range chosen {
			if !planned[change.Path] {
				plan.Changes, planned[change.Path] = append(plan.Changes, change), true
			}
		}
	}
	plan.Changes = append(plan.Changes, displaced(changes, plan.Changes, planned)...)
	for name, reason := range left {
		// Later work alone is no sign that the command took anything.
		if !planned[name] && (reason == ReasonEdited || len(plan.Changes) > 0) {
			plan.Skipped = append(plan.Skipped, checkpoint.LeftOut{Path: name, Reason: reason})
		}
	}
	slices.SortFunc(plan.Changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	for _, one := range before.Unsaved {
		if _, err := os.Lstat(r.Abs(one.Path)); worktree.IsAbsent(err) || before.Indexed[one.Path] != "" {
			plan.Lost = append(plan.Lost, one)
		}
	}
	return plan, errors.Join(makeSafe(ctx, r, &plan, present), planRefs(ctx, r, &plan, before.Guard))
}

// undoScope returns the changes that take back what one scope did. It notes in spared why it leaves other files.
func undoScope(ctx context.Context, r *worktree.Repo, scope Scope, present Snapshot, before Before, all []Change, spared map[string]string) (chosen []Change, err error) {
	after, err := aftermathOf(ctx, r, scope, before)
	if err != nil {
		return nil, err
	}
	covers := scope.covers(before.Details)
	var isLater func(Change) bool
	for _, change := range all {
		left, touched := after(change)
		if !touched || !covers(change.Path) {
			continue
		}
		if isLater == nil && scope.isVague() {
			if isLater, err = laterWork(ctx, r, scope, before); err != nil {
				return nil, err
			}
		}
		if isLater != nil && isLater(change) {
			if change.Kind == Added || scope.Action == risky.Overwrites {
				spared[change.Path] = cmp.Or(spared[change.Path], ReasonLater)
			}
			continue
		}
		if asGit := cmp.Or(present.found.converted[change.Path], change.oldID); left == change.oldID || left == asGit {
			chosen = append(chosen, change)
			continue
		}
		switch change, err = mergeLater(ctx, r, change, left); {
		case err != nil:
			return nil, err
		case !change.Merged && !scope.Unsure:
			spared[change.Path] = ReasonEdited
		case change.Merged && change.id != change.oldID:
			chosen = append(chosen, change)
		}
	}
	return chosen, nil
}

// displaced returns the files that git deleted only to make room for one that is to go again: those
// below its path, or in the place of one of its folders.
func displaced(all, chosen []Change, planned map[string]bool) []Change {
	going, folders := omissions{}, map[string]bool{}
	for _, change := range chosen {
		if change.Kind == Deleted {
			going[change.Path] = change.Path
			for dir := path.Dir(change.Path); dir != "."; dir = path.Dir(dir) {
				folders[dir] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(c Change) bool {
		return c.Kind != Added || planned[c.Path] || !folders[c.Path] && going.reason(c.Path) == ""
	})
}

func aftermathOf(ctx context.Context, r *worktree.Repo, scope Scope, before Before) (aftermath, error) {
	switch scope.Action {
	case risky.Reverts:
		return afterRevert(ctx, r, scope, before)
	case rewinds:
		left := scope.left()
		return func(c Change) (string, bool) {
			id, written := left[c.Path]
			return id, written
		}, nil
	case risky.Overwrites:
		// Anything may have been put there. New files stay.
		return func(c Change) (string, bool) { return c.oldID, c.Kind != Deleted }, nil
	default:
		return func(c Change) (string, bool) { return "", c.Kind != Deleted }, nil
	}
}

func afterRevert(ctx context.Context, r *worktree.Repo, scope Scope, before Before) (aftermath, error) {
	if scope.From == "" {
		return func(c Change) (string, bool) {
			id, edited := before.Indexed[c.Path]
			return id, edited
		}, nil
	}
	head, moved := before.Head, ""
	if scope.Logged != "" {
		moved = headAfter(ctx, r, before.Logged, scope.Logged)
	}
	if tree, _ := r.TreeOf(ctx, head); tree == "" { // It has been collected since.
		_, head = r.AskHead(ctx)
	}
	source := cmp.Or(moved, head)
	if scope.From != "HEAD" {
		source = scope.From
	}
	uncommitted, headErr := differences(ctx, r, before.Tree, head)
	replaced, err := differences(ctx, r, before.Tree, source)
	untracked := setOf(before.Untracked)
	_, resetsBranch := before.Branches[before.Branch]
	keepsCommits := scope.Logged != "" && scope.Logged != "reset" && !resetsBranch
	return func(c Change) (string, bool) {
		left, differs := replaced[c.Path]
		_, atRisk := uncommitted[c.Path]
		switch {
		case left == "" && untracked[c.Path]:
			return "", false
		case !atRisk && keepsCommits:
			return "", false // HEAD went to another commit, and the one that it left has the file.
		case left == "" && scope.From != "HEAD" && c.oldID != "":
			return "", false // A checkout leaves the files that its source lacks.
		}
		return left, differs
	}, errors.Join(headErr, err)
}

// differences returns the object, or "" for none, that a commit has at each path where a tree has another.
func differences(ctx context.Context, r *worktree.Repo, tree, commit string) (map[string]string, error) {
	other, err := r.TreeOf(ctx, commit)
	if err != nil {
		return nil, err
	}
	changes, err := compareTrees(ctx, r, tree, other)
	ids := make(map[string]string, len(changes))
	for _, change := range changes {
		ids[change.Path] = change.id
	}
	return ids, err
}

// mergeLater joins what a file was before a command with the edits made to what the command left. If
// that cannot be done without a conflict, it returns the change as it is.
func mergeLater(ctx context.Context, r *worktree.Repo, c Change, left string) (Change, error) {
	if left == "" || c.Kind != Modified || c.mode == objects.ModeLink || c.oldMode == objects.ModeLink {
		return c, nil
	}
	now, nowErr := r.Content(c.Path, c.oldMode)
	base, baseErr := r.Read(ctx, left)
	then, err := r.Read(ctx, c.id)
	if errors.Join(nowErr, baseErr) != nil || err != nil {
		return c, err
	}
	// Git may have converted the line ends of what it put there.
	if crlf := []byte("\r\n"); bytes.Contains(now, crlf) && !bytes.Contains(base, crlf) {
		base = bytes.ReplaceAll(base, []byte("\n"), crlf)
	}
	dir, err := r.TempDir(map[string][]byte{"now": now, "base": base, "then": then})
	if err != nil {
		return c, err
	}
	defer os.RemoveAll(dir)
	var merged bytes.Buffer
	err = r.Stream(ctx, nil, &merged, "merge-file", "--stdout", "--quiet", filepath.Join(dir, "now"), filepath.Join(dir, "base"), filepath.Join(dir, "then"))
	if _, conflicts := errors.AsType[*exec.ExitError](err); conflicts {
		return c, nil
	}
	c.id, c.Merged = objects.FormatOf(c.id).ID(objects.Blob, merged.Bytes()), true
	r.Made[c.id] = merged.Bytes()
	return c, err
}
