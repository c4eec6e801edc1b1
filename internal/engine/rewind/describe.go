package rewind

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/sys/wording"
	"ckpt/internal/worktree"
	"ckpt/internal/worktree/snapshot"
)

// Describe returns the lines of a plan.
func (r Result) Describe() string {
	var text strings.Builder
	text.WriteString(snapshot.DescribeChanges(r.Changes, "restore", "overwrite", "delete"))
	for _, ref := range r.Refs {
		if ref.Branch == "" {
			fmt.Fprintf(&text, "  restore    the stash's entry %.12s, which `git stash pop` then applies\n", ref.Commit)
		} else {
			fmt.Fprintf(&text, "  restore    branch %s at %.12s\n", worktree.ShowPath(ref.Branch), ref.Commit)
		}
	}
	text.WriteString(snapshot.DescribeFiles("Left as they are:", r.Skipped))
	if slices.ContainsFunc(r.Skipped, func(one checkpoint.LeftOut) bool {
		return one.Reason == snapshot.ReasonEdited || one.Reason == snapshot.ReasonLater
	}) {
		fmt.Fprintf(&text, "`ckpt diff %s PATH` compares such a file, and `ckpt rewind %[1]s PATH` brings it back.\n", r.Checkpoint.ID)
	}
	text.WriteString(snapshot.DescribeFiles("Cannot be restored:", r.Lost))
	if r.Advice != "" {
		text.WriteString(r.Advice + "\n")
	}
	return text.String()
}

// Describe returns an undo's plan, for someone who is in the work tree here.
func (u Undoing) Describe(here string, age func(time.Time) string) string {
	var text strings.Builder
	for _, passed := range u.Passed {
		fmt.Fprintf(&text, "Passed over, since it took no files: %s\n  %s\n", passed.Command, passed.Advice)
	}
	if u.Command == "" {
		return text.String() + "There is nothing to undo: no guarded command here took anything that is still missing. " +
			"`ckpt list` shows the checkpoints, and `ckpt rewind ID` returns to one.\n"
	}
	fmt.Fprintf(&text, "Undo (%s): %s\n", age(u.At), u.Command)
	for _, tree := range u.Trees {
		if tree.Checkpoint.Tree != here || len(u.Trees) > 1 {
			fmt.Fprintf(&text, "In %s:\n", worktree.ShowPath(tree.Checkpoint.Tree))
		}
		text.WriteString(tree.Describe())
	}
	if u.Changes() == 0 {
		text.WriteString("There is nothing to change.\n")
	}
	if u.Earlier != "" {
		fmt.Fprintf(&text, "For the command before it: ckpt undo %s\n", u.Earlier)
	}
	return text.String()
}

// DescribeResult says what a rewind or an undo has changed, and how to take that back.
func (r Result) DescribeResult(here string) string {
	switch {
	case r.Undo == "":
		return ""
	case len(r.Changes) == 0:
		return "Done. No file was changed.\n"
	case r.Checkpoint.Tree != here:
		return fmt.Sprintf("Changed %s in %s. To undo: ckpt undo %s\n", wording.Count(len(r.Changes), "file"), worktree.ShowPath(r.Checkpoint.Tree), r.Undo)
	}
	return fmt.Sprintf("Changed %s. To undo: ckpt rewind %s\n", wording.Count(len(r.Changes), "file"), r.Undo)
}

// DescribeResult says what an undo has changed in each work tree.
func (u Undoing) DescribeResult(here string) string {
	var text strings.Builder
	for _, tree := range u.Trees {
		text.WriteString(tree.DescribeResult(here))
	}
	return text.String()
}
