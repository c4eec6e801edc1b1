package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/disk"
	"ckpt/internal/harness"
	"ckpt/internal/risky"
	"ckpt/internal/store"
	"ckpt/internal/worktree"
)

const (
	// riskyLimit leaves the hook time to save the checkpoint before its own deadline.
	riskyLimit = 7 * time.Second
	// maxOtherTrees bounds the further work trees that are saved before one command.
	maxOtherTrees = 4
	// reuseSpan is how long a checkpoint can stand in for a new one of the same state. Pruning
	// protects a checkpoint by its age.
	reuseSpan = 24 * time.Hour
)

// beforeCommand saves a checkpoint before a risky command, in the session's work tree and in any
// other that the command acts on. A harmless command never opens the store.
func (e *Engine) beforeCommand(agent harness.Agent, signal harness.Signal) error {
	if !e.Config.Triggers.Risky {
		return nil
	}
	risk, found := risky.Shell{Dir: signal.Cwd, Home: e.Env.Home(), Patterns: e.Config.Triggers.RiskyPatterns, Exists: disk.Exists}.Find(signal.Command)
	if !found {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), min(cmp.Or(e.Config.Snapshot.Timeout, riskyLimit), riskyLimit))
	defer cancel()
	own, err := onlyIfOn(e.ownerOf(signal.Session))
	if err != nil {
		return err
	}
	summary := oneLine(e.Clean(signal.Command), maxSummary)
	for _, tree := range otherTrees(risk.Paths, own.Location.Tree) {
		e.report(e.guardTree(ctx, tree, summary))
	}
	_, err = own.updateWithCode(ctx, signal.Session, agent.Name(), func(t *tracked, c *capture) error {
		if err := own.hear(t, agent, &signal); err != nil {
			return err
		}
		return own.guard(t, c, checkpoint.TriggerRisky, summary)
	})
	return err
}

// ownerOf returns the engine for the work tree in which a session began.
func (e *Engine) ownerOf(id string) (*Engine, error) {
	db, err := e.store()
	if err != nil {
		return nil, err
	}
	if row, err := db.Session(id); err == nil && row.Tree != e.Place.Tree {
		return e.within(row)
	}
	return e, nil
}

func otherTrees(paths []string, own string) []string {
	var trees []string
	for _, path := range paths {
		if at := worktree.Locate(path); at.GitDir != "" && at.Tree != own && !slices.Contains(trees, at.Tree) {
			trees = append(trees, at.Tree)
		}
	}
	return trees[:min(len(trees), maxOtherTrees)]
}

// guardTree saves another work tree under a session of its own, so that the two stay apart.
func (e *Engine) guardTree(ctx context.Context, tree, summary string) error {
	other, err := e.For(tree, e.Env)
	if err != nil || other.Config.Disable || !other.takesSnapshots() {
		return err
	}
	c, err := other.capture(ctx)
	if err != nil {
		return err
	}
	defer c.repo.Close()
	_, err = other.guardHere(c, checkpoint.TriggerRisky, summary)
	return err
}

// guardHere keeps a snapshot with the state of the one session that is at work in this tree, or
// else with the route's. It returns the id of the checkpoint that has the snapshot.
func (e *Engine) guardHere(c *capture, trigger checkpoint.Trigger, summary string) (string, error) {
	row, found, err := e.onlyLive(store.SessionFilter{Tree: e.Place.Tree, Route: e.Place.Route})
	if err != nil || !found {
		if row, err = e.manual(e.shared.store, store.Filter{AgentID: e.Config.AgentID}); err != nil {
			return "", err
		}
	}
	t, err := e.update(row.ID, row.Agent, func(t *tracked) error {
		if t.Agent == manualAgent {
			if err := e.joinRoute(t, Save{}); err != nil {
				return err
			}
		}
		e.catchUp(t)
		err := e.guard(t, c, trigger, summary)
		if t.saved != nil && t.Agent == manualAgent {
			t.saved.Headless = true // Nobody worked here, so it must not displace a session as the newest.
		}
		return err
	})
	if err != nil {
		return "", err
	}
	// A checkpoint that is used again gets its snapshot again, in case that was lost.
	return t.ledger.Latest, e.keep(c, t.ledger.Latest)
}

// guard prepares a checkpoint of the state and the code, unless the last one holds both and is as
// safe from pruning. Without a snapshot, c is nil.
func (e *Engine) guard(t *tracked, c *capture, trigger checkpoint.Trigger, summary string) error {
	code := e.codeState()
	if c != nil {
		code = &c.code
	}
	changed, err := e.changed(t)
	if err != nil {
		return err
	}
	if !changed && t.ledger.Latest != "" {
		last, err := t.db.Checkpoint(t.ledger.Latest)
		if err == nil && last.Session == t.ID && guards(last.Trigger) && e.Now().Sub(last.Created) < reuseSpan && sameCode(last.Code, code) {
			return nil
		}
	}
	if err := e.save(t, trigger); err != nil {
		return err
	}
	t.saved.Summary, t.saved.Code = summary, code
	return nil
}

// guards reports whether a checkpoint of this kind takes its snapshot before it is saved.
func guards(trigger checkpoint.Trigger) bool {
	return trigger.Explicit() || trigger == checkpoint.TriggerRisky || trigger == checkpoint.TriggerRewind
}

func sameCode(a, b *checkpoint.Code) bool {
	return a == b || a != nil && b != nil && a.Tree == b.Tree && a.Head == b.Head && a.Branch == b.Branch
}

// updateWithCode is update after a snapshot, which the checkpoint gets if change saves one. If the
// snapshot fails, that is reported and the checkpoint is saved without it.
func (e *Engine) updateWithCode(ctx context.Context, id, agent string, change func(*tracked, *capture) error) (*tracked, error) {
	if !e.takesSnapshots() {
		return e.update(id, agent, func(t *tracked) error { return change(t, nil) })
	}
	if _, err := e.store(); err != nil {
		return nil, err
	}
	c, missed := e.capture(ctx)
	if missed == nil {
		defer c.repo.Close()
	}
	t, err := e.update(id, agent, func(t *tracked) error { return change(t, c) })
	switch {
	case err != nil && c != nil && c.pack == nil && !errors.Is(err, store.ErrForgotten):
		return nil, fmt.Errorf("%w (the files are in git tree %s)", err, c.Tree)
	case err != nil || t.saved == nil:
	case missed != nil:
		e.report(e.miss(t.saved.ID, missed))
	default:
		e.report(e.keep(c, t.saved.ID))
	}
	return t, err
}

// miss records why a checkpoint has no snapshot, and returns that as an error to report.
func (e *Engine) miss(id string, cause error) error {
	if errors.Is(cause, context.DeadlineExceeded) {
		cause = errors.New("git took too long; ignore large untracked folders, or raise snapshot.timeout")
	}
	return errors.Join(fmt.Errorf("checkpoint %s has no code snapshot: %w", id, cause), e.attach(id, manifest{Missed: e.Clean(cause.Error())}, nil))
}

// saveWithCode is update for a change that saves an explicit checkpoint.
func (e *Engine) saveWithCode(row store.Session, change func(*tracked) error) (*tracked, error) {
	if e.Background != nil {
		t, err := e.update(row.ID, row.Agent, change)
		if err == nil && e.takesSnapshots() {
			e.snapshotInBackground(t.saved.Meta)
		}
		return t, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), max(e.Config.Snapshot.Timeout, patientLimit))
	defer cancel()
	return e.updateWithCode(ctx, row.ID, row.Agent, func(t *tracked, c *capture) error {
		err := change(t)
		if err == nil && c != nil {
			t.saved.Code = &c.code
			hash, hashErr := c.repo.HashOf(ctx, c.Snapshot, e.Config.DriftPaths)
			c.code.SchemaHash = hash
			e.report(hashErr)
		}
		return err
	})
}
