package engine

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ckpt/config"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/store/offlog"
	"ckpt/internal/worktree"
)

// comeOn ends a session's time off, if it has one, and reports whether that took in the signal's own turn.
func comeOn(ws *workspace.Workspace, t *Tracked, signal harness.Signal) (turnHidden bool, err error) {
	open, now := offlog.Read(ws.Paths.Off(), t.ID).Open, ws.Now()
	if open == nil && (signal.Moment != harness.Start || t.Ledger.OffSince(t.Session).IsZero()) {
		return false, nil
	}
	end := now
	if open != nil {
		end = cameOn(ws, open, signal)
		// What the project's own files gained meanwhile is that work's too.
		if t.Ledger.Notes == nil {
			baselineNotes(ws, t, true)
		}
		ws.Warn(t.Ledger.Notes.Skip(t.Tree, ws.Config.Files, ws.Clean))
	}
	return !end.Before(now), keepOffTimes(ws, t, ws.OffTimes(t.Session, end))
}

func keepOffTimes(ws *workspace.Workspace, t *Tracked, all ledger.OffTimes) error {
	t.OffTimes, t.IsOff = all, false
	record := offlog.Read(ws.Paths.Off(), t.ID)
	record.Spans, record.Open, t.Ledger.OldOffTimes = all, nil, nil
	return offlog.Write(ws.Paths.Off(), t.ID, record)
}

// offInFork is called when a transcript turns out to begin with a copy of another session's. If ckpt was ever
// off in that one, it leaves out the whole copy, whose lines may have new times, and reports that what
// was read must be dropped. The parent's checkpoint then stands in for the copy.
func offInFork(ws *workspace.Workspace, t *Tracked) (again bool, err error) {
	parent, own := offlog.Read(ws.Paths.Off(), t.State.Parent), offlog.Read(ws.Paths.Off(), t.ID)
	if parent.Open == nil && len(parent.Spans) == 0 || own.Copied {
		return false, nil
	}
	own.Spans, own.Copied = append(own.Spans, offlog.Span{To: t.Started}), true
	return true, offlog.Write(ws.Paths.Off(), t.ID, own)
}

// offBeside returns the spans of the sessions whose transcripts lie beside t's. A session that is
// resumed under a new id may be a copy of any of them, without saying so.
func offBeside(ws *workspace.Workspace, t *Tracked, agent harness.Agent, cause harness.Cause) (found ledger.OffTimes) {
	var others []harness.Recorded
	if _, ok := agent.(harness.Database); !ok {
		others = filesBeside(t.Transcript)
	} else if cause == harness.Fork {
		others, _ = agent.History(ws.Env.Get)
	}
	for _, other := range others {
		id := other.Session
		if id == checkpoint.ClientID(t.ID) {
			continue
		}
		record := offlog.Read(ws.Paths.Off(), id)
		if found = append(found, record.Spans...); record.Open == nil {
			continue
		}
		if modified, exists := agents.Modified(other.Path); exists {
			row, _ := t.DB.ClientSession(id)
			l, _ := ledger.Read(row)
			found = append(found, offlog.Span{From: workspace.LatestOf(record.Open.Since, ws.OnUntil(row, l)), To: modified.Add(time.Second)})
		}
	}
	for i := range found {
		found[i].To = ws.NotLater(found[i].To)
	}
	return found
}

func filesBeside(transcript string) (sessions []harness.Recorded) {
	dir := filepath.Dir(transcript)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() {
			sessions = append(sessions, harness.Recorded{Session: strings.TrimSuffix(entry.Name(), filepath.Ext(transcript)), Path: filepath.Join(dir, entry.Name())})
		}
	}
	return sessions
}

// cameOn returns the latest time at which ckpt can have come on again, when a hook finds that it has.
// If a settings file was changed between turns, its time tells, or that of its folder if it is gone.
func cameOn(ws *workspace.Workspace, open *offlog.Open, signal harness.Signal) time.Time {
	if open.Rest.IsZero() || signal.Moment == harness.Start {
		return ws.Now()
	}
	files := []string{ws.Paths.File()}
	for _, folder := range worktree.Around(cmp.Or(signal.Dir, ws.Place.Tree)) {
		files = append(files, filepath.Join(folder, config.ProjectFile))
	}
	for _, file := range files {
		if offlog.Hash(file) != open.Cause {
			continue
		}
		for _, path := range []string{file, filepath.Dir(file)} {
			if info, err := os.Stat(path); err == nil && info.ModTime().After(open.Rest.Add(-time.Second)) {
				return ws.NotLater(workspace.LatestOf(info.ModTime(), open.Rest))
			}
		}
	}
	return ws.Now()
}
