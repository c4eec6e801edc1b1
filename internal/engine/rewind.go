package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
	"ckpt/internal/sys/wording"
	"ckpt/internal/worktree"
)

// Rewinding is a return of one work tree's files to a checkpoint, planned or done.
type Rewinding struct {
	Checkpoint checkpoint.Meta `json:"checkpoint"`
	worktree.Plan
	// LeftOut lists the files that the checkpoint does not hold.
	LeftOut []checkpoint.LeftOut `json:"left_out,omitempty"`
	// Head is the checkpoint's commit, if HEAD has moved since. It is never moved back: Advice says how.
	Head   string `json:"head_then,omitempty"`
	Advice string `json:"advice,omitempty"`
	// Undo is the checkpoint of the files as they were just before.
	Undo string `json:"undo,omitempty"`
}

// planner chooses what to bring back, given the files now and at a checkpoint.
type planner func(ctx context.Context, repo *repository, now worktree.Snapshot, then past) (worktree.Plan, error)

var errMovedOn = errors.New("nothing was changed, because the files are no longer as they were in the plan; run the command again")

// PlanRewind says what Rewind would do, and changes nothing.
func (e *Engine) PlanRewind(id string, paths []string) (Rewinding, error) {
	saved, err := e.findCode(id)
	if err != nil {
		return Rewinding{}, err
	}
	return e.planReturn(saved, e.rewindOf(paths))
}

// Rewind returns the files, or those under paths, to a checkpoint, after saving the present ones.
// If approved is not nil, it does nothing that is not in that plan.
func (e *Engine) Rewind(id string, paths []string, approved *worktree.Plan) (Rewinding, error) {
	saved, err := e.findCode(id)
	if err != nil {
		return Rewinding{}, err
	}
	isTree := func(typed string) bool { name, _ := e.Location.Relative(typed); return name == "." }
	whole := len(paths) == 0 || slices.ContainsFunc(paths, isTree)
	return e.carryOut(saved, e.rewindOf(paths), approved, command{Reason: "the rewind to " + saved.ID, To: saved.ID, Whole: whole}, func(plan worktree.Plan) session.Return {
		return e.rewound(saved, plan, whole)
	})
}

func (e *Engine) rewindOf(typed []string) planner {
	return func(ctx context.Context, repo *repository, now worktree.Snapshot, then past) (worktree.Plan, error) {
		paths, err := e.treePaths(ctx, repo, typed, then.Snapshot, now)
		if err != nil {
			return worktree.Plan{}, err
		}
		return repo.Plan(ctx, now, then.Snapshot, paths)
	}
}

func (e *Engine) planReturn(saved *checkpoint.Checkpoint, plan planner) (Rewinding, error) {
	ctx := context.Background()
	repo, err := e.openRepo(e.Location, e.treeOf(saved.ID))
	if err != nil {
		return Rewinding{}, err
	}
	defer repo.Close()
	now, err := e.present(ctx, repo, false)
	if err != nil {
		return Rewinding{}, err
	}
	return e.planWith(ctx, repo, now, saved, plan)
}

func (e *Engine) planWith(ctx context.Context, repo *repository, now worktree.Snapshot, saved *checkpoint.Checkpoint, plan planner) (Rewinding, error) {
	then, err := e.fetch(ctx, repo, saved)
	if err != nil {
		return Rewinding{}, err
	}
	if then.Tree == "" {
		next := "`ckpt save` takes one now, and so does any risky command"
		if earlier := e.lastSnapshot(saved); earlier != "" {
			next = "the last one before it that has one is " + earlier
		}
		return Rewinding{}, fmt.Errorf("checkpoint %s has no code snapshot (%s); %s", saved.ID, then.missed, next)
	}
	r := Rewinding{Checkpoint: saved.Meta, LeftOut: then.LeftOut}
	if saved.Code != nil && e.Location.GitDir != "" {
		r.Head, r.Advice = e.headAdvice(ctx, repo, *saved.Code)
	}
	r.Plan, err = plan(ctx, repo, now, then)
	return r, err
}

// carryOut saves the present files, and then changes them. It records that as a command, so that it can be undone.
func (e *Engine) carryOut(saved *checkpoint.Checkpoint, plan planner, approved *worktree.Plan, as command, event func(worktree.Plan) session.Return) (r Rewinding, err error) {
	ctx := context.Background()
	const unsaved = "nothing was changed, because the present files cannot be saved first: %w"
	c, err := e.capture(ctx, e.treeOf(saved.ID))
	if err != nil {
		return Rewinding{}, fmt.Errorf(unsaved, err)
	}
	defer e.tendCodeAlone(ctx)
	defer c.repo.Close()
	if r, err = e.planWith(ctx, c.repo, c.Snapshot, saved, plan); err != nil || len(r.Changes)+len(r.Refs) == 0 {
		return r, err
	}
	if approved != nil && !r.Within(*approved) {
		return Rewinding{}, errMovedOn
	}
	as.At, as.From, as.Guard = e.Now(), e.Location.Tree, r.Guard()
	if err = e.write(ctx, c, as.Reaches(c.Snapshot)); err == nil {
		r.Undo, err = e.saveReturn(c, "before "+as.Reason, event(r.Plan), saved.Meta)
	}
	if err == nil {
		err = e.keep(c, r.Undo, as)
	}
	if err != nil {
		return Rewinding{}, fmt.Errorf(unsaved, err)
	}
	if err := c.repo.Apply(ctx, r.Plan); err != nil {
		return r, fmt.Errorf("%s is incomplete: %w\nOnce that is mended, name the same checkpoint again. To take it back: ckpt rewind %s", as.Reason, err, r.Undo)
	}
	return r, nil
}

// headAdvice says how HEAD stands against a checkpoint, with a command that loses no commit.
func (e *Engine) headAdvice(ctx context.Context, repo *repository, then checkpoint.Code) (head, advice string) {
	branch, now := repo.AskHead(ctx)
	if branch = e.Clean(branch); then.Head == "" || now == then.Head && branch == then.Branch {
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
