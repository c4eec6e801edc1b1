package engine

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
	"ckpt/internal/store"
	"ckpt/internal/sys/process"
)

// recentSessions is how many of a place's sessions are looked at for unsaved work or a lineage.
const recentSessions = 12

const (
	// maxAncestors bounds a walk from a session to those that it continues.
	maxAncestors   = 20
	// A transcript written within freshWrite is watched for up to growthWait to see whether it grows.
	freshWrite = 2 * time.Second
	growthWait = 300 * time.Millisecond
)

// newStart offers the newest checkpoint of the session's work tree and route.
func (e *Engine) newStart(t *tracked) (offer, error) {
	if t.Headless && t.Route == checkpoint.DefaultRoute {
		return offer{}, nil
	}
	o, err := e.ownStart(t)
	if err != nil {
		return o, err
	}
	// Another person's work is only pointed to.
	last, err := t.db.Checkpoints(store.Filter{Tree: t.Tree, Route: t.Route, Limit: 1})
	if err != nil || len(last) == 0 || !last[0].Foreign() {
		return o, err
	}
	if o.saved == nil || o.withheld == policy.TooOld {
		return offer{saved: &checkpoint.Checkpoint{Meta: last[0]}, withheld: policy.Foreign}, nil
	}
	o.drift = strings.TrimSpace(o.drift + " Newer work was pulled from " + last[0].PulledFrom + ": `ckpt show " + last[0].ID + "`.")
	return o, nil
}

func (e *Engine) ownStart(t *tracked) (offer, error) {
	saved, err := e.newest(t)
	if err != nil || saved == nil {
		return offer{}, err
	}
	if e.Config.Restore.Expired(saved.Meta, e.Now()) {
		return offer{saved: saved, withheld: policy.TooOld}, nil
	}
	if row, err := t.db.Session(saved.Session); err == nil && (row.PID == 0 || row.PID != t.PID) && e.running(row) {
		return offer{saved: saved, withheld: policy.Running}, nil
	}
	return e.carryOn(t, saved)
}

// newest catches up the other sessions of t's place and returns the checkpoint that t continues.
func (e *Engine) newest(t *tracked) (*checkpoint.Checkpoint, error) {
	rows, err := t.db.Sessions(store.SessionFilter{Tree: t.Tree, Route: t.Route, Limit: recentSessions})
	if err != nil {
		return nil, err
	}
	unstored := map[string]*checkpoint.Checkpoint{}
	for _, row := range rows {
		if row.ID != t.ID {
			unstored[row.ID] = e.settle(row)
		}
	}
	filter := store.Filter{Tree: t.Tree, Route: t.Route, AgentID: t.AgentID, Own: true}
	newest, err := optional(t.db.Latest(filter))
	if err == nil && newest == nil && t.AgentID != "" {
		return commonState(t.db, t.Place)
	}
	interactive := newest
	if err == nil && newest != nil && newest.Headless {
		filter.Interactive = true
		interactive, err = optional(t.db.Latest(filter))
		if newest.Agent == manualAgent && !newest.Trigger.Explicit() {
			newest = interactive // It was saved only to hold the files.
		}
	}
	// On a named route, a script's saves and its headless runs are one line of work.
	scripted := t.Route != checkpoint.DefaultRoute && (t.Agent == manualAgent || interactive != nil && interactive.Agent == manualAgent)
	if newest = e.Config.Restore.Newest(t.Headless || scripted, t.Route, newest, interactive, e.Now()); newest != nil {
		newest = cmp.Or(unstored[newest.Session], newest)
	}
	return newest, err
}

// commonState returns what a parallel agent's first start continues: the route's newest checkpoint
// that is not a sibling's.
func commonState(db *store.Store, place checkpoint.Place) (*checkpoint.Checkpoint, error) {
	const depth = 1000
	metas, err := db.Checkpoints(store.Filter{Tree: place.Tree, Route: place.Route, Own: true, Limit: depth})
	for _, meta := range metas {
		if meta.AgentID == "" {
			return optional(db.Latest(store.Filter{Session: meta.Session}))
		}
	}
	return nil, err
}

// settle saves what another session has left unsaved, as one that was killed in mid-turn has.
// The checkpoint is dated by that work, so that it neither hides its age nor displaces newer work.
// It is returned only if the store could not take it: a restore can still be made from it.
func (e *Engine) settle(row store.Session) (unstored *checkpoint.Checkpoint) {
	if row.Transcript == "" || atRest(row) {
		return nil
	}
	other, err := e.within(row)
	if err != nil {
		e.report(err)
		return nil
	}
	_, err = other.update(row.ID, row.Agent, func(t *tracked) error {
		defer func() { unstored = t.saved }()
		other.catchUp(t)
		previous := t.ledger.Marks.SavedAt
		if !t.ledger.Marks.Unsaved(t.state.Progress) {
			return nil
		}
		if err := other.saveIfDue(t, checkpoint.TriggerRestore); err != nil || t.saved == nil {
			return err
		}
		t.saved.Created = slices.MaxFunc([]time.Time{t.Active, previous.Add(time.Millisecond)}, time.Time.Compare)
		if e.Now().Sub(t.saved.Created) > time.Minute {
			t.saved.Code = nil // The code as it is now is not what that session left.
		}
		return nil
	})
	if err == nil || errors.Is(err, store.ErrForgotten) {
		return nil
	}
	e.report(err)
	return unstored
}

// atRest reports, without loading its state, that a session is over and has nothing left to save.
func atRest(row store.Session) bool {
	if row.Ended.IsZero() {
		return false
	}
	l, _ := readLedger(row)
	return l.AllSaved && !l.grown(row)
}

// running looks for evidence that a session is at work: a live client, or a transcript that grows.
func (e *Engine) running(row store.Session) bool {
	if !row.Ended.IsZero() {
		return false
	}
	if row.PID != 0 {
		l, _ := readLedger(row)
		return process.Alive(row.PID, l.Birth)
	}
	before, err := os.Stat(row.Transcript)
	if err != nil || e.Now().Sub(before.ModTime()) > freshWrite {
		return false
	}
	for waited := time.Duration(0); waited < growthWait; waited += growthWait / 10 {
		time.Sleep(growthWait / 10)
		if after, err := os.Stat(row.Transcript); err == nil && after.Size() > before.Size() {
			return true
		}
	}
	return false
}

// lastOfLineage catches a session up and returns its latest checkpoint. A session that did nothing
// has none, and stands for the one that it continued.
func (e *Engine) lastOfLineage(db *store.Store, id string) (*checkpoint.Checkpoint, error) {
	for range maxAncestors {
		row, _ := db.Session(id) // A checkpoint can outlive its session's row.
		if unstored := e.settle(row); unstored != nil {
			return unstored, nil
		}
		saved, err := optional(db.Latest(store.Filter{Session: id, Own: true}))
		if err != nil || saved != nil || row.Parent == "" {
			return saved, err
		}
		id = row.Parent
	}
	return nil, nil
}

// carryOn makes a session continue another's checkpoint. Inheriting is not work, so the session
// saves nothing until it has done some. In the other modes the user decides what it continues.
func (e *Engine) carryOn(t *tracked, saved *checkpoint.Checkpoint) (offer, error) {
	if e.Config.Restore.Mode != policy.Inject {
		return offer{saved: saved}, nil
	}
	drift, _ := e.drift(saved)
	return offer{saved: saved, drift: drift}, e.succeed(t, saved)
}

func (e *Engine) succeed(t *tracked, saved *checkpoint.Checkpoint) error {
	t.Parent = saved.Session
	e.continueJournal(t, saved.Session)
	e.withoutWork(t, func() { t.inherit(saved) })
	return nil
}

// withoutWork changes a session's state in a way that does not count as unsaved work.
func (e *Engine) withoutWork(t *tracked, change func()) {
	idle := !t.ledger.Marks.Unsaved(t.state.Progress)
	change()
	items := e.standing(t)
	if idle {
		t.ledger.Fingerprint, t.ledger.Marks.Saved = fingerprint(items, t.state.Tasks()), t.state.Progress
	}
}

// addedSince returns the items of a checkpoint that neither its transcript nor an earlier checkpoint gives.
func addedSince(saved, before *checkpoint.Checkpoint) []checkpoint.Item {
	return slices.DeleteFunc(carried(*saved).Items, func(item checkpoint.Item) bool {
		return slices.ContainsFunc(before.Items, func(kept checkpoint.Item) bool { return kept.Text == item.Text })
	})
}

// carried returns the part of a checkpoint that folding its transcript would not give again.
func carried(saved checkpoint.Checkpoint) *checkpoint.Checkpoint {
	saved.Items = slices.DeleteFunc(slices.Clone(saved.Items), func(item checkpoint.Item) bool { return !item.Carried })
	saved.Tasks = slices.DeleteFunc(slices.Clone(saved.Tasks), func(task checkpoint.Task) bool { return task.Origin != checkpoint.FromFile })
	return &saved
}
