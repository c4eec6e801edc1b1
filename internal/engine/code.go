package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
)

// reuseSpan is how long a checkpoint can stand in for a new one of the same state. Pruning
// protects a checkpoint by its age.
const reuseSpan = 24 * time.Hour

// guardHere saves the state of the one session that is at work in this tree, or else the route's. It
// returns the id of the checkpoint that is to have the snapshot.
func (e *Engine) guardHere(c *capture, summary string) (string, error) {
	return e.guardAs(e.soleLive(), c, checkpoint.TriggerRisky, summary, func(*tracked) {})
}

// soleLive returns the one session that is at work in this tree. Its ID is empty if there is none, or several.
func (e *Engine) soleLive() store.Session {
	row, _, err := e.onlyLive(store.SessionFilter{Tree: e.Place.Tree, Route: e.Place.Route})
	if err != nil {
		return store.Session{}
	}
	return row
}

// guardAs saves a session's state after a change or, given no session, the route's.
func (e *Engine) guardAs(row store.Session, c *capture, trigger checkpoint.Trigger, summary string, change func(*tracked)) (id string, err error) {
	nobody := row.ID == ""
	if nobody {
		if row, err = e.manual(e.opened(), store.Filter{AgentID: e.Config.AgentID}); err != nil {
			return "", err
		}
	}
	t, err := e.update(row.ID, row.Agent, func(t *tracked) error {
		if nobody {
			if err := e.joinRoute(t, Save{}); err != nil {
				return err
			}
		}
		e.catchUp(t)
		change(t)
		err := e.guard(t, c, trigger, summary)
		if t.saved != nil && nobody {
			t.saved.Headless = true // It must not displace a session as the newest.
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return t.ledger.Latest, nil
}

// guard prepares a checkpoint of the state and the code, unless the last one holds both and is as
// safe from pruning. Without a snapshot, c is nil.
func (e *Engine) guard(t *tracked, c *capture, trigger checkpoint.Trigger, summary string) error {
	code := e.codeState()
	if c != nil {
		code = &c.code
	}
	changed := e.changed(t)
	if !changed && t.ledger.Latest != "" {
		last, err := t.db.Checkpoint(t.ledger.Latest)
		if err == nil && last.Session == t.ID && last.Trigger.Guards() && (c != nil || e.treeOf(last.ID) == "") && e.Now().Sub(last.Created) < reuseSpan && sameCode(last.Code, code) {
			return nil
		}
	}
	e.save(t, trigger)
	t.saved.Summary, t.saved.Code = summary, code
	return nil
}

func sameCode(a, b *checkpoint.Code) bool {
	return a == b || a != nil && b != nil && a.Tree == b.Tree && a.Head == b.Head && a.Branch == b.Branch
}

// miss records why a checkpoint has no snapshot, and returns that as an error to report.
func (e *Engine) miss(id string, cause error) error {
	if errors.Is(cause, context.DeadlineExceeded) {
		cause = errors.New("git took too long; ignore large untracked folders, or raise snapshot.timeout")
	}
	return errors.Join(fmt.Errorf("checkpoint %s has no code snapshot: %w", id, cause), e.noSnapshot(id, e.Clean(cause.Error())))
}

// saveWithCode is update for a change that saves an explicit checkpoint. If the snapshot fails, that is
// reported and the checkpoint is saved without it.
func (e *Engine) saveWithCode(row store.Session, change func(*tracked) error) (*tracked, error) {
	if e.Background != nil || !e.takesSnapshots() {
		t, err := e.update(row.ID, row.Agent, change)
		if err == nil && e.takesSnapshots() {
			e.snapshotInBackground(t.saved.Meta)
		}
		return t, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), max(e.Config.Snapshot.Timeout, patientLimit))
	defer cancel()
	c, missed := e.captureAndWrite(ctx, func(c *capture) (func(string) bool, error) {
		c.code.SchemaHash = c.HashOf(e.Config.DriftPaths)
		return func(string) bool { return false }, nil
	})
	t, err := e.update(row.ID, row.Agent, func(t *tracked) error {
		err := change(t)
		if err == nil && c != nil {
			t.saved.Code = &c.code
		}
		return err
	})
	if missed == nil {
		defer e.tendCodeAlone(ctx)
		defer c.repo.Close()
	}
	switch {
	case err != nil || t.saved == nil:
	case missed != nil:
		e.report(e.miss(t.saved.ID, missed))
	default:
		e.report(e.keep(c, t.saved.ID))
	}
	return t, err
}
