package snapshot

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/objects"
	"ckpt/internal/worktree"
)

// Plan is what a rewind or an undo does to the files on disk.
type Plan struct {
	Changes []Change `json:"changes"`
	// Skipped lists the files that differ from the target and stay as they are.
	Skipped []checkpoint.LeftOut `json:"skipped"`
	Refs    []Ref                `json:"refs,omitempty"`
	// Lost lists what cannot be brought back.
	Lost []checkpoint.LeftOut `json:"lost,omitempty"`
	// modes has the permissions to give, where the target knows them.
	modes map[string]fs.FileMode
}

// Within reports whether a plan does nothing that another does not.
func (p Plan) Within(shown Plan) bool {
	allowed := map[Change]bool{}
	for _, change := range shown.Changes {
		change.inLFS = ""
		allowed[change] = true
	}
	return !slices.ContainsFunc(p.Refs, func(ref Ref) bool { return !slices.Contains(shown.Refs, ref) }) &&
		!slices.ContainsFunc(p.Changes, func(change Change) bool {
			change.inLFS = ""
			return !allowed[change]
		})
}

// sift moves to Skipped the changes against which there is a reason.
func (p *Plan) sift(reason func(Change) string) {
	p.Changes = slices.DeleteFunc(p.Changes, func(change Change) bool {
		why := reason(change)
		if why != "" {
			p.Skipped = append(p.Skipped, checkpoint.LeftOut{Path: change.Path, Reason: why})
		}
		return why != ""
	})
}

// PlanRewind works out how to bring the disk, of which present was just taken, back to target; if paths
// are given, only those. It deletes or overwrites nothing that present does not hold.
func PlanRewind(ctx context.Context, r *worktree.Repo, present, target Snapshot, paths []string) (Plan, error) {
	changes, err := compareTrees(ctx, r, present.Tree, target.Tree)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Changes: among(changes, paths), Skipped: []checkpoint.LeftOut{}, modes: target.Modes}
	if err := spareWhatTargetPassedOver(ctx, r, &plan, present, target, changes); err != nil {
		return Plan{}, err
	}
	return plan, makeSafe(ctx, r, &plan, present)
}

// makeSafe takes out of a plan all that could not be undone, or is another work tree's.
func makeSafe(ctx context.Context, r *worktree.Repo, plan *Plan, present Snapshot) error {
	leftOut := omitted(present.LeftOut)
	inOtherTree := map[string]bool{".": false}
	var isOthers func(dir string) bool
	isOthers = func(dir string) bool {
		if _, known := inOtherTree[dir]; !known {
			inOtherTree[dir] = isOthers(path.Dir(dir)) || worktree.IsLinkedTree(r.Abs(dir))
		}
		return inOtherTree[dir]
	}
	plan.Changes = slices.DeleteFunc(plan.Changes, func(change Change) bool { return isOthers(path.Dir(change.Path)) })
	spareWhatIsNotHeld(ctx, r, plan)
	spareWhatIsInTheWay(r, plan, leftOut)
	err := findInLFS(ctx, r, plan)
	slices.SortFunc(plan.Skipped, func(a, b checkpoint.LeftOut) int { return strings.Compare(a.Path, b.Path) })
	return err
}

// spareWhatTargetPassedOver keeps the files that the target lacks although they may have been there.
func spareWhatTargetPassedOver(ctx context.Context, r *worktree.Repo, plan *Plan, present, target Snapshot, all []Change) error {
	passedOver := omitted(target.LeftOut)
	for _, dir := range present.found.nested {
		if held, err := Holds(ctx, r, target, dir); err != nil {
			return err
		} else if !held {
			passedOver[dir] = "another repository"
		}
	}
	ignored, err := ignoredBy(ctx, r, target, all)
	for _, name := range slices.AppendSeq(slices.Clone(target.Ignored), maps.Keys(ignored)) {
		passedOver[strings.TrimSuffix(name, "/")] = "ignored"
	}
	plan.sift(func(change Change) string {
		if why := passedOver.reason(change.Path); why != "" && change.Kind == Deleted {
			return "not in the checkpoint: " + why
		}
		return ""
	})
	return err
}

// ignoredBy returns the files to be deleted that the target's ignore files name, where those
// have changed since.
func ignoredBy(ctx context.Context, r *worktree.Repo, target Snapshot, changes []Change) (map[string]bool, error) {
	isRules := func(change Change) bool { return path.Base(change.Path) == ".gitignore" }
	var doomed []string
	for _, change := range changes {
		if change.Kind == Deleted {
			doomed = append(doomed, change.Path)
		}
	}
	if len(doomed) == 0 || !slices.ContainsFunc(changes, isRules) {
		return nil, nil
	}
	files, err := compareTrees(ctx, r, "", target.Tree)
	rules := map[string][]byte{}
	for _, file := range files {
		if err == nil && isRules(file) {
			rules[file.Path], err = r.Read(ctx, file.id)
		}
	}
	then := r.With("GIT_DIR=" + r.GitDir)
	if err == nil {
		then.Tree, err = r.TempDir(rules)
	}
	if err != nil {
		return nil, err
	}
	return ignores(ctx, then, doomed)
}

// spareWhatIsNotHeld reads each file that is to go, and keeps it unless its bytes are in the present
// snapshot. So an edit that git overlooked, or that came a moment ago, is not lost.
func spareWhatIsNotHeld(ctx context.Context, r *worktree.Repo, plan *Plan) {
	parents := folders{root: r.Tree}
	plan.sift(func(change Change) string {
		if change.Kind == Added {
			return ""
		}
		info, err := os.Lstat(r.Abs(change.Path))
		if err != nil || modeOf(info) == "" || parents.obstacle(change.Path) != "" {
			return "not checked out"
		}
		content, err := r.Content(change.Path, modeOf(info))
		if err != nil || objects.FormatOf(change.oldID).ID(objects.Blob, content) != change.oldID && !pointsAt(ctx, r, change.oldID, content) {
			return "changed since it was saved"
		}
		return ""
	})
}

// spareWhatIsInTheWay gives up the new files whose place is taken by something that stays.
func spareWhatIsInTheWay(r *worktree.Repo, plan *Plan, leftOut omissions) {
	going, goingInAnyCase := map[string]bool{}, map[string]string{}
	for _, change := range plan.Changes {
		if change.Kind == Deleted {
			going[change.Path], goingInAnyCase[strings.ToLower(change.Path)] = true, change.Path
		}
	}
	parents := folders{root: r.Tree}
	plan.sift(func(change Change) string {
		if change.Kind != Added {
			return ""
		}
		if obstacle := parents.obstacle(change.Path); going[obstacle] {
			return ""
		} else if obstacle != "" {
			return obstacle + " is in the way"
		}
		info, err := os.Lstat(r.Abs(change.Path))
		switch {
		case worktree.IsAbsent(err):
			return ""
		case err != nil:
			return reasonUnreadable
		case info.IsDir() && willBeEmpty(r, change.Path, going), isSameFile(r, info, goingInAnyCase[strings.ToLower(change.Path)]):
			return ""
		case info.IsDir():
			return "a folder is in the way"
		case leftOut.reason(change.Path) != "":
			return "cannot be saved first: " + leftOut.reason(change.Path)
		}
		return "cannot be saved first: ignored"
	})
}

// isSameFile finds, on a disk that ignores letter case, the file that goes under its other name.
func isSameFile(r *worktree.Repo, info fs.FileInfo, name string) bool {
	other, err := os.Lstat(r.Abs(name))
	return name != "" && err == nil && os.SameFile(info, other)
}

func willBeEmpty(r *worktree.Repo, dir string, going map[string]bool) bool {
	stays := errors.New("a file stays")
	return filepath.WalkDir(r.Abs(dir), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !going[dir+filepath.ToSlash(strings.TrimPrefix(name, r.Abs(dir)))] {
			return stays
		}
		return err
	}) == nil
}
