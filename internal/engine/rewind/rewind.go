// Package rewind compares the files with a snapshot and brings them back: diff, rewind and undo.
package rewind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/session"
	"ckpt/internal/sys/wording"
	"ckpt/internal/worktree/snapshot"
)

// Result is a return of one work tree's files to a checkpoint, planned or done.
type Result struct {
	Checkpoint checkpoint.Meta `json:"checkpoint"`
	snapshot.Plan
	// LeftOut lists the files that the checkpoint does not hold.
	LeftOut []checkpoint.LeftOut `json:"left_out,omitempty"`
	// Head is the checkpoint's commit, if HEAD has moved since. It is never moved back: Advice says how.
	Head   string `json:"head_then,omitempty"`
	Advice string `json:"advice,omitempty"`
	// Undo is the checkpoint of the files as they were just before.
	Undo string `json:"undo,omitempty"`
}

// planner chooses what to bring back, given the files now and at a checkpoint.
type planner func(ctx context.Context, repo *snapshots.Repository, now snapshot.Snapshot, then snapshots.Past) (snapshot.Plan, error)

var errMovedOn = errors.New("nothing was changed, because the files are no longer as they were in the plan; run the command again")

// Plan says what Rewind would do, and changes nothing.
func Plan(ws *workspace.Workspace, id string, paths []string) (Result, error) {
	saved, err := findCode(ws, id)
	if err != nil {
		return Result{}, err
	}
	return planReturn(ws, saved, rewindOf(ws, paths))
}

// To returns the files, or those under paths, to a checkpoint, after saving the present ones.
// If approved is not nil, it does nothing that is not in that plan.
func To(ws *workspace.Workspace, id string, paths []string, approved *snapshot.Plan) (Result, error) {
	saved, err := findCode(ws, id)
	if err != nil {
		return Result{}, err
	}
	isTree := func(typed string) bool { name, _ := ws.Location.Relative(typed); return name == "." }
	whole := len(paths) == 0 || slices.ContainsFunc(paths, isTree)
	return carryOut(ws, saved, rewindOf(ws, paths), approved, snapshots.Command{Reason: "the rewind to " + saved.ID, To: saved.ID, Whole: whole}, func(plan snapshot.Plan) session.Return {
		return rewound(ws, saved, plan, whole)
	})
}

func rewindOf(ws *workspace.Workspace, typed []string) planner {
	return func(ctx context.Context, repo *snapshots.Repository, now snapshot.Snapshot, then snapshots.Past) (snapshot.Plan, error) {
		paths, err := treePaths(ctx, ws, repo, typed, then.Snapshot, now)
		if err != nil {
			return snapshot.Plan{}, err
		}
		return snapshot.PlanRewind(ctx, repo.Repo, now, then.Snapshot, paths)
	}
}

func planReturn(ws *workspace.Workspace, saved *checkpoint.Checkpoint, plan planner) (Result, error) {
	ctx := context.Background()
	repo, err := snapshots.OpenRepo(ws, ws.Location, snapshots.TreeOf(ws, saved.ID))
	if err != nil {
		return Result{}, err
	}
	defer repo.Close()
	now, err := snapshots.Present(ctx, ws, repo, false)
	if err != nil {
		return Result{}, err
	}
	return planWith(ctx, ws, repo, now, saved, plan)
}

func planWith(ctx context.Context, ws *workspace.Workspace, repo *snapshots.Repository, now snapshot.Snapshot, saved *checkpoint.Checkpoint, plan planner) (Result, error) {
	then, err := snapshots.Fetch(ctx, ws, repo, saved)
	if err != nil {
		return Result{}, err
	}
	if then.Tree == "" {
		next := "`ckpt save` takes one now, and so does any risky command"
		if earlier := snapshots.Last(ws, saved); earlier != "" {
			next = "the last one before it that has one is " + earlier
		}
		return Result{}, fmt.Errorf("checkpoint %s has no code snapshot (%s); %s", saved.ID, then.Missed, next)
	}
	r := Result{Checkpoint: saved.Meta, LeftOut: then.LeftOut}
	if saved.Code != nil && ws.Location.GitDir != "" {
		r.Head, r.Advice = headAdvice(ctx, ws, repo, *saved.Code)
	}
	r.Plan, err = plan(ctx, repo, now, then)
	return r, err
}

// carryOut saves the present files, and then changes them. It records that as a command, so that it can be undone.
func carryOut(ws *workspace.Workspace, saved *checkpoint.Checkpoint, plan planner, approved *snapshot.Plan, as snapshots.Command, event func(snapshot.Plan) session.Return) (r Result, err error) {
	ctx := context.Background()
	const unsaved = "nothing was changed, because the present files cannot be saved first: %w"
	c, err := snapshots.Take(ctx, ws, snapshots.TreeOf(ws, saved.ID))
	if err != nil {
		return Result{}, fmt.Errorf(unsaved, err)
	}
	defer snapshots.MaintainAlone(ctx, ws)
	defer c.Repo.Close()
	if r, err = planWith(ctx, ws, c.Repo, c.Snapshot, saved, plan); err != nil || len(r.Changes)+len(r.Refs) == 0 {
		return r, err
	}
	if approved != nil && !r.Within(*approved) {
		return Result{}, errMovedOn
	}
	as.At, as.From, as.Guard = ws.Now(), ws.Location.Tree, r.Guard()
	if err = snapshots.Write(ctx, ws, c, as.Reaches(c.Snapshot)); err == nil {
		r.Undo, err = saveReturn(ws, c, "before "+as.Reason, event(r.Plan), saved.Meta)
	}
	if err == nil {
		err = snapshots.Keep(ws, c, r.Undo, as)
	}
	if err != nil {
		return Result{}, fmt.Errorf(unsaved, err)
	}
	if err := snapshot.Apply(ctx, c.Repo.Repo, r.Plan); err != nil {
		return r, fmt.Errorf("%s is incomplete: %w\nOnce that is mended, name the same checkpoint again. To take it back: ckpt rewind %s", as.Reason, err, r.Undo)
	}
	return r, nil
}

// headAdvice says how HEAD stands against a checkpoint, with a command that loses no commit.
func headAdvice(ctx context.Context, ws *workspace.Workspace, repo *snapshots.Repository, then checkpoint.Code) (head, advice string) {
	branch, now := repo.AskHead(ctx)
	if branch = ws.Clean(branch); then.Head == "" || now == then.Head && branch == then.Branch {
		return "", ""
	}
	if now != then.Head {
		head = then.Head
	}
	const stays = "HEAD stays where it is. "
	gained, lost, err := repo.Distance(ctx, then.Head, now)
	switch {
	case branch != then.Branch && then.Branch != "":
		return head, fmt.Sprintf(stays+"The checkpoint was on branch %s, at %.12s, and this is %s.", then.Branch, then.Head, cmp.Or(branch, "a detached HEAD"))
	case err != nil || lost == 0:
		return head, fmt.Sprintf(stays+"At the checkpoint it was %.12s.", then.Head)
	case gained == 0:
		return head, fmt.Sprintf(stays+"`git reset %.12s` brings back the %s that it had then.", then.Head, wording.Count(lost, "commit"))
	}
	return head, fmt.Sprintf(stays+"It had %s then that it lacks now; `git branch before-%.7[2]s %.12[2]s` keeps them.", wording.Count(lost, "commit"), then.Head)
}
