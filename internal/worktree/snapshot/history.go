package snapshot

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/objects"
	"ckpt/internal/sys/disk"
	"ckpt/internal/worktree"
)

// Stash is an entry of git's stash.
type Stash struct {
	Commit string `json:"commit"`
	// Pack is the object that holds a git pack of all that the entry adds to the commit it was made on.
	Pack string `json:"pack"`
}

// Roots returns the objects that the store must keep for a guard.
func (g Guard) Roots() (roots []string) {
	for _, stash := range g.Stashes {
		roots = append(roots, stash.Pack)
	}
	return roots
}

func stashes(ctx context.Context, r *worktree.Repo) ([]string, error) {
	commits, err := r.Git(ctx, "", "rev-list", "--walk-reflogs", "--ignore-missing", "refs/stash", "--")
	return strings.Fields(commits), err
}

// guardStashes keeps the entries with some numbers, or all.
func guardStashes(ctx context.Context, r *worktree.Repo, g *Guard, numbers []string) error {
	commits, err := stashes(ctx, r)
	for i, commit := range commits {
		if numbers != nil && !slices.Contains(numbers, strconv.Itoa(i)) || slices.ContainsFunc(g.Stashes, func(s Stash) bool { return s.Commit == commit }) {
			continue
		}
		var pack bytes.Buffer
		err := r.Stream(ctx, strings.NewReader(commit+"\n^"+commit+"^\n"), &pack, "pack-objects", "--revs", "--quiet", "--stdout", "--window=0")
		stash := Stash{Commit: commit, Pack: objects.FormatOf(commit).ID(objects.Blob, pack.Bytes())}
		if err == nil {
			err = r.Pool.Put(stash.Pack, objects.Blob, pack.Bytes())
		}
		if err != nil {
			return err
		}
		g.Stashes = append(g.Stashes, stash)
	}
	return err
}

func branches(ctx context.Context, r *worktree.Repo) (map[string]string, error) {
	lines, err := r.Git(ctx, "", "for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", "refs/heads/")
	branches := map[string]string{}
	for line := range strings.Lines(lines) {
		commit, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		branches[name] = commit
	}
	return branches, err
}

// guardBranches notes the branches with some names, or all.
func guardBranches(ctx context.Context, r *worktree.Repo, g *Guard, names []string) error {
	branches, err := branches(ctx, r)
	maps.DeleteFunc(branches, func(name, _ string) bool { return names != nil && !slices.Contains(names, name) })
	maps.Copy(branches, g.Branches)
	g.Branches = branches
	return err
}

func countLog(ctx context.Context, r *worktree.Repo) int {
	output, _ := r.Git(ctx, "", "rev-list", "--walk-reflogs", "--count", "HEAD", "--") // It fails before the first commit.
	count, _ := strconv.Atoi(output)
	return count
}

// headAfter returns the commit at which a command left HEAD: that of the first line with its word
// which HEAD's log has gained. It returns "" if the log has none.
func headAfter(ctx context.Context, r *worktree.Repo, logged int, word string) string {
	gained := countLog(ctx, r) - logged
	if gained <= 0 {
		return ""
	}
	output, _ := r.Git(ctx, "", "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "-"+strconv.Itoa(gained), "HEAD", "--")
	for _, line := range slices.Backward(strings.Split(output, "\n")) {
		if commit, action, _ := strings.Cut(line, " "); strings.HasPrefix(action, word) {
			return commit
		}
	}
	return ""
}

// Ref is a branch or an entry of the stash that an undo brings back.
type Ref struct {
	// Branch is empty for an entry of the stash.
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit"`
	pack   string
}

// planRefs adds the stash's entries and the branches that are gone. A branch that was moved away from
// commits of its own stays where it is, and they get a new one.
func planRefs(ctx context.Context, r *worktree.Repo, plan *Plan, g Guard) error {
	if len(g.Stashes)+len(g.Branches) == 0 {
		return nil
	}
	stashes, stashErr := stashes(ctx, r)
	branches, err := branches(ctx, r)
	if err = errors.Join(stashErr, err); err != nil {
		return err
	}
	for _, stash := range slices.Backward(g.Stashes) {
		if !slices.Contains(stashes, stash.Commit) {
			plan.Refs = append(plan.Refs, Ref{Commit: stash.Commit, pack: stash.Pack})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(g.Branches)) {
		commit := g.Branches[name]
		if tree, _ := r.TreeOf(ctx, commit); tree == "" {
			plan.Lost = append(plan.Lost, checkpoint.LeftOut{Path: name, Reason: "a branch whose commits git has deleted"})
		} else if branches[name] == "" {
			plan.Refs = append(plan.Refs, Ref{Branch: name, Commit: commit})
		} else if orphan, _ := r.Git(ctx, "", "rev-list", "-1", commit, "--not", "--branches", "--"); orphan != "" {
			plan.Refs = append(plan.Refs, Ref{Branch: name + "-" + commit[:7], Commit: commit})
		}
	}
	return nil
}

// restoreRef writes to the repository.
func restoreRef(ctx context.Context, r *worktree.Repo, ref Ref) error {
	if ref.Branch != "" {
		return r.Change(ctx, "", "update-ref", "-m", "ckpt undo", "refs/heads/"+ref.Branch, ref.Commit, "")
	}
	pack, err := r.Read(ctx, ref.pack)
	if err == nil {
		_, err = r.Git(ctx, string(pack), "unpack-objects", "-q")
	}
	var message string
	if err == nil {
		message, err = r.Git(ctx, "", "log", "-1", "--no-show-signature", "--format=%s", ref.Commit, "--")
	}
	if err == nil {
		err = r.Change(ctx, "", "stash", "store", "--quiet", "--message", message, ref.Commit)
	}
	if err != nil {
		return fmt.Errorf("restore the stash's entry %.12s: %w", ref.Commit, err)
	}
	return nil
}

// Relink makes a removed work tree one again, without its files. It writes to the repository, which
// must be that of the project. gitDir is the folder that git kept for it.
func Relink(ctx context.Context, r *worktree.Repo, tree, gitDir string, then checkpoint.Code) error {
	record := worktree.ReadLine(filepath.Join(gitDir, "gitdir"))
	if disk.Exists(gitDir) && (record == "" || worktree.ResolveFrom(gitDir, record) == filepath.Join(tree, ".git")) {
		return errors.Join(os.MkdirAll(tree, 0o777), os.WriteFile(filepath.Join(tree, ".git"), []byte("gitdir: "+filepath.ToSlash(gitDir)+"\n"), 0o666))
	}
	branches, err := branches(ctx, r)
	if err != nil {
		return err
	}
	add := func(options ...string) error {
		return r.Change(ctx, "", append([]string{"worktree", "add", "--quiet", "--no-checkout"}, options...)...)
	}
	onBranch := []string{"--", tree, then.Branch}
	if branches[then.Branch] == "" {
		onBranch = []string{"-b", then.Branch, "--", tree, then.Head}
	}
	// The branch may be in use elsewhere by now.
	if then.Branch == "" || add(onBranch...) != nil {
		if err := add("--detach", "--", tree, then.Head); err != nil {
			return err
		}
	}
	linked := r.With()
	linked.Location = worktree.Locate(tree)
	return linked.Change(ctx, "", "read-tree", "HEAD")
}
