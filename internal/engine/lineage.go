package engine

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/policy"
	"ckpt/internal/store"
	"ckpt/internal/sys/process"
)

const (
	// MaxAncestors bounds a walk from a session to those that it continues.
	MaxAncestors = 20
	// A transcript written within freshWrite is watched for up to growthWait to see whether it grows.
	freshWrite = 2 * time.Second
	growthWait = 300 * time.Millisecond
)

// newStart offers the newest checkpoint of the session's work tree and route.
func newStart(ws *workspace.Workspace, t *Tracked) (offer, error) {
	if t.Headless && t.Route == checkpoint.DefaultRoute {
		return offer{}, nil
	}
	o, err := ownStart(ws, t)
	if err != nil {
		return o, err
	}
	// Another person's work is only pointed to.
	last, err := t.DB.Checkpoints(store.Filter{Tree: t.Tree, Route: t.Route, Limit: 1})
	if err != nil || len(last) == 0 || !last[0].Foreign() {
		return o, err
	}
	if o.saved == nil || o.withheld == policy.TooOld {
		return offer{saved: &checkpoint.Checkpoint{Meta: last[0]}, withheld: policy.Foreign}, nil
	}
	o.drift = strings.TrimSpace(o.drift + " Newer work was pulled from " + last[0].PulledFrom + ": `ckpt show " + last[0].ID + "`.")
	return o, nil
}

func ownStart(ws *workspace.Workspace, t *Tracked) (offer, error) {
	saved, err := Newest(ws, t)
	if err != nil || saved == nil {
		return offer{}, err
	}
	if ws.Config.Restore.Expired(saved.Meta, ws.Now()) {
		return offer{saved: saved, withheld: policy.TooOld}, nil
	}
	if row, err := t.DB.Session(saved.Session); err == nil && (row.PID == 0 || row.PID != t.PID) && running(ws, row) {
		return offer{saved: saved, withheld: policy.Running}, nil
	}
	return carryOn(ws, t, saved)
}

// Newest catches up the other sessions of t's place and returns the checkpoint that t continues.
func Newest(ws *workspace.Workspace, t *Tracked) (*checkpoint.Checkpoint, error) {
	rows, err := t.DB.Sessions(store.SessionFilter{Tree: t.Tree, Route: t.Route, Limit: workspace.RecentSessions})
	if err != nil {
		return nil, err
	}
	unstored := map[string]*checkpoint.Checkpoint{}
	for _, row := range rows {
		if row.ID != t.ID {
			unstored[row.ID] = saveUnsaved(ws, row)
		}
	}
	filter := store.Filter{Tree: t.Tree, Route: t.Route, AgentID: t.AgentID, Own: true}
	newest, err := workspace.Optional(t.DB.Latest(filter))
	if err == nil && newest == nil && t.AgentID != "" {
		return CommonState(t.DB, t.Place)
	}
	interactive := newest
	if err == nil && newest != nil && newest.Headless {
		filter.Interactive = true
		interactive, err = workspace.Optional(t.DB.Latest(filter))
		if newest.Agent == workspace.ManualAgent && !newest.Trigger.Explicit() {
			newest = interactive // It was saved only to hold the files.
		}
	}
	// On a named route, a script's saves and its headless runs are one line of work.
	scripted := t.Route != checkpoint.DefaultRoute && (t.Agent == workspace.ManualAgent || interactive != nil && interactive.Agent == workspace.ManualAgent)
	if newest = ws.Config.Restore.Newest(t.Headless || scripted, t.Route, newest, interactive, ws.Now()); newest != nil {
		newest = cmp.Or(unstored[newest.Session], newest)
	}
	return newest, err
}

// CommonState returns what a parallel agent's first start continues: the route's newest checkpoint
// that is not a sibling's.
func CommonState(db *store.Store, place checkpoint.Place) (*checkpoint.Checkpoint, error) {
	const depth = 1000
	metas, err := db.Checkpoints(store.Filter{Tree: place.Tree, Route: place.Route, Own: true, Limit: depth})
	for _, meta := range metas {
		if meta.AgentID == "" {
			return workspace.Optional(db.Latest(store.Filter{Session: meta.Session}))
		}
	}
	return nil, err
}

// saveUnsaved saves what another session has left unsaved, as one that was killed in mid-turn has.
// The checkpoint is dated by that work, so that it neither hides its age nor displaces newer work.
// It is returned only if the store could not take it: a restore can still be made from it.
func saveUnsaved(ws *workspace.Workspace, row store.Session) (unstored *checkpoint.Checkpoint) {
	if row.Transcript == "" || atRest(row) {
		return nil
	}
	other, err := ws.Within(row)
	if err != nil {
		ws.Warn(err)
		return nil
	}
	_, err = Update(other, row.ID, row.Agent, func(t *Tracked) error {
		defer func() { unstored = t.Pending }()
		CatchUp(other, t)
		previous := t.Ledger.Marks.SavedAt
		if !t.Ledger.Marks.Unsaved(t.State.Progress) {
			return nil
		}
		if err := saveIfDue(other, t, checkpoint.TriggerRestore); err != nil || t.Pending == nil {
			return err
		}
		t.Pending.Created = slices.MaxFunc([]time.Time{t.Active, previous.Add(time.Millisecond)}, time.Time.Compare)
		if ws.Now().Sub(t.Pending.Created) > time.Minute {
			t.Pending.Code = nil // The code as it is now is not what that session left.
		}
		return nil
	})
	if err == nil || errors.Is(err, store.ErrForgotten) {
		return nil
	}
	ws.Warn(err)
	return unstored
}

// atRest reports, without loading its state, that a session is over and has nothing left to save.
func atRest(row store.Session) bool {
	if row.Ended.IsZero() {
		return false
	}
	l, _ := ledger.Read(row)
	return l.AllSaved && !l.Grown(row)
}

// running looks for evidence that a session is at work: a live client, or a transcript that grows.
func running(ws *workspace.Workspace, row store.Session) bool {
	if !row.Ended.IsZero() {
		return false
	}
	if row.PID != 0 {
		l, _ := ledger.Read(row)
		return process.Alive(row.PID, l.Birth)
	}
	before, err := os.Stat(row.Transcript)
	if err != nil || ws.Now().Sub(before.ModTime()) > freshWrite {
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

// LastOfLineage catches a session up and returns its latest checkpoint. A session that did nothing
// has none, and stands for the one that it continued.
func LastOfLineage(ws *workspace.Workspace, db *store.Store, id string) (*checkpoint.Checkpoint, error) {
	for range MaxAncestors {
		row, _ := db.Session(id) // A checkpoint can outlive its session's row.
		if unstored := saveUnsaved(ws, row); unstored != nil {
			return unstored, nil
		}
		saved, err := workspace.Optional(db.Latest(store.Filter{Session: id, Own: true}))
		if err != nil || saved != nil || row.Parent == "" {
			return saved, err
		}
		id = row.Parent
	}
	return nil, nil
}

// carryOn makes a session continue another's checkpoint. Inheriting is not work, so the session
// saves nothing until it has done some. In the other modes the user decides what it continues.
func carryOn(ws *workspace.Workspace, t *Tracked, saved *checkpoint.Checkpoint) (offer, error) {
	if ws.Config.Restore.Mode != policy.Inject {
		return offer{saved: saved}, nil
	}
	drift, _ := snapshots.Drift(ws, saved)
	return offer{saved: saved, drift: drift}, succeed(ws, t, saved)
}

func succeed(ws *workspace.Workspace, t *Tracked, saved *checkpoint.Checkpoint) error {
	t.Parent = saved.Session
	continueNotes(ws, t, saved.Session)
	WithoutWork(ws, t, func() { t.Inherit(saved) })
	return nil
}

// WithoutWork changes a session's state in a way that does not count as unsaved work.
func WithoutWork(ws *workspace.Workspace, t *Tracked, change func()) {
	idle := !t.Ledger.Marks.Unsaved(t.State.Progress)
	change()
	items := Standing(ws, t)
	if idle {
		t.Ledger.Fingerprint, t.Ledger.Marks.Saved = Fingerprint(items, t.State.Tasks()), t.State.Progress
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
	saved.Items = slices.DeleteFunc(slices.Clone(saved.Items), func(item checkpoint.Item) bool { return !item.External })
	saved.Tasks = slices.DeleteFunc(slices.Clone(saved.Tasks), func(task checkpoint.Task) bool { return task.Origin != checkpoint.FromFile })
	return &saved
}
