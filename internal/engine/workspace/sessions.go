package workspace

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"ckpt/config"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/redact"
	"ckpt/internal/store"
	"ckpt/internal/store/offlog"
	"ckpt/internal/sys/process"
	"ckpt/internal/worktree"
)

const (
	// LiveSpan is how long after its last activity a session that gave no pid may still be open.
	LiveSpan = 12 * time.Hour
	// MaxLive bounds the sessions that one watcher follows.
	MaxLive = 200
)

// LiveSessions returns the sessions in all work trees that a client may still write to.
func (ws *Workspace) LiveSessions() ([]store.Session, error) {
	return ws.LiveWhere(store.SessionFilter{})
}

// LiveWhere returns the live sessions that pass the filter.
func (ws *Workspace) LiveWhere(filter store.SessionFilter) ([]store.Session, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	// Killed sessions never end and so pile up. Most are ruled out without reading their rows.
	filter.Open, filter.Limit, filter.Keep = true, MaxLive, func(pid int, active time.Time) bool { return ws.clientThere(pid, "", active) }
	rows, err := db.Sessions(filter)
	var live []store.Session
	for _, row := range rows {
		if ws.IsLive(row) {
			live = append(live, row)
		}
	}
	return live, err
}

// IsLive reports whether a session's client may still be there.
func (ws *Workspace) IsLive(row store.Session) bool {
	l, _ := ledger.Read(row)
	return row.Ended.IsZero() && !l.Hooked.IsZero() && ws.clientThere(row.PID, l.Birth, row.Active)
}

// clientThere judges a client by its process or, if it gave none, by its last activity.
func (ws *Workspace) clientThere(pid int, birth string, active time.Time) bool {
	if pid != 0 {
		return process.Alive(pid, birth)
	}
	return ws.Now().Sub(active) < LiveSpan
}

// RecentSessions is how many of a place's sessions are looked at for unsaved work or a lineage.
const RecentSessions = 12

// ManualAgent is the agent of a session that no client runs: a route's, a workflow's or a script's.
const ManualAgent = "manual"

// Within returns a workspace with the work tree and the settings that were recorded for a session.
func (ws *Workspace) Within(row store.Session) (*Workspace, error) {
	l, _ := ledger.Read(row)
	own := ws.Env.Settings()
	env := slices.DeleteFunc(slices.Clone(ws.Env), func(entry string) bool { return slices.Contains(own, entry) })
	other, err := ws.At(row.Place, slices.Concat(env, l.Settings), l.Folders...)
	// ckpt can be turned off and on again between two hooks.
	_, offErr := OnlyIfOn(other, err)
	if off, isOff := errors.AsType[*OffError](offErr); isOff && ws.IsLive(row) {
		ws.Warn(ws.recordOff(row.ID, off, func(*offlog.Open, bool) {}))
	}
	return other, err
}

// At returns a workspace for a session's place. What the caller wants redacted stays so.
func (ws *Workspace) At(place checkpoint.Place, env config.Environ, folders ...string) (*Workspace, error) {
	other, err := ws.Amid(place.Tree, env, slices.Concat(folders, []string{place.Project})...)
	if err != nil {
		return nil, err
	}
	other.Place, other.visiting = place, true
	patterns := &other.Config.RedactPatterns
	if extra := slices.DeleteFunc(slices.Clone(ws.Config.RedactPatterns), func(p string) bool { return slices.Contains(*patterns, p) }); len(extra) > 0 {
		*patterns = slices.Concat(*patterns, extra)
		other.Redactor, err = redact.New(*patterns)
	}
	return other, err
}

// MaxSessionID is the limit of a session id's length.
const MaxSessionID = 200

// RecentSessions returns the sessions of this work tree, the most recently active first. A limit of 0 is all.
func (ws *Workspace) RecentSessions(limit int) ([]store.Session, error) {
	db, err := ws.Store()
	if err != nil {
		return nil, err
	}
	return db.Sessions(store.SessionFilter{Tree: ws.Place.Tree, Limit: limit})
}

// Reaching returns a workspace for a work tree, which may have lost its folder or its .git since.
func (ws *Workspace) Reaching(place checkpoint.Place) *Workspace {
	other, err := ws.At(place, ws.Env)
	if err != nil { // Its own settings cannot be read, and those of here will do to restore files.
		other = new(*ws)
		other.Place, other.Location = place, worktree.Locate(place.Tree)
	}
	if other.Location.Tree != place.Tree {
		other.Location = worktree.Location{Project: place.Project, Tree: place.Tree}
	}
	return other
}

// OffTimes returns the spans of a session, with one that is still open ending at the given time.
func (ws *Workspace) OffTimes(row store.Session, end time.Time) ledger.OffTimes {
	l, _ := ledger.Read(row)
	record := offlog.Read(ws.Paths.Off(), row.ID)
	all := slices.Concat(l.OldOffTimes, record.Spans)
	if record.Open != nil {
		return append(all, offlog.Span{From: ws.OnUntil(row, l), To: end})
	}
	if since := l.OffSince(row); !since.IsZero() {
		return append(all, offlog.Span{From: since, To: end})
	}
	return all
}

// OnUntil returns the time up to which a session is known to have run with ckpt on.
func (ws *Workspace) OnUntil(row store.Session, l ledger.Ledger) time.Time {
	if heard := cmp.Or(l.LastOn, l.Modified); !heard.IsZero() {
		return ws.NotLater(heard)
	}
	// The index may have been rebuilt. Only a save by hand is made while ckpt is off.
	metas, _ := ws.Opened().Checkpoints(store.Filter{Session: row.ID, Limit: RecentSessions})
	for _, meta := range metas {
		if !meta.Trigger.Explicit() {
			return ws.NotLater(meta.Created)
		}
	}
	return time.Time{}
}
