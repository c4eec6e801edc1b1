package engine

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/harness/agents"
	"ckpt/internal/notes/follow"
	"ckpt/internal/session"
	"ckpt/internal/shell/shellrun"
	"ckpt/internal/store"
	"ckpt/internal/worktree"
)

const (
	// creditWait is how long a change to a project file waits for a transcript to show who made it.
	creditWait = 5 * time.Second
	maxWrites  = 1000
)

// verdict says whose a change to a project file is.
type verdict uint8

const (
	theirs verdict = iota
	ours
	undecided
)

// noteWrite keeps the edits and commands of this reading of the transcript. A client records a tool's
// result after the tool has run, so these are all that can explain a file's change since the last one.
func (t *Tracked) noteWrite(event session.Event) {
	if event.Kind != session.Edit && event.Kind != session.Command {
		return
	}
	if len(t.writes) == 2*maxWrites {
		t.writes = slices.Delete(t.writes, 0, maxWrites)
	}
	t.writes = append(t.writes, write{event.Subject, event.Kind == session.Edit})
}

// write is the path of an edit, or a shell command.
type write struct {
	subject string
	edit    bool
}

// credit gives a change to the session whose transcript shows it. One that no transcript shows, such
// as the user's, goes to the session that was at work, if there was only one.
func credit(ws *workspace.Workspace, t *Tracked, change follow.Change, firstLook bool) verdict {
	switch {
	case firstLook && t.Ledger.Latest != "":
		return theirs // The index was rebuilt: the checkpoint has the session's lines, and the rest are not its own.
	case slices.ContainsFunc(t.writes, func(w write) bool { return w.edit && t.isFile(w.subject, change.Path) }):
		return ours
	case worktree.Locate(t.Tree).RewroteAt(change.Modified):
		return theirs
	case slices.ContainsFunc(t.writes, func(w write) bool { return !w.edit && writesTo(w.subject, change) }):
		return ours
	case firstLook || !atWork(ws, t, change.Modified):
		return theirs
	case !hasRival(ws, t, change.Modified):
		return ours
	case t.Transcript != "" && change.Modified.After(t.Ledger.Hooked) && ws.Now().Sub(change.Modified).Abs() < creditWait:
		return undecided // The watcher hears of a file before the transcript has the edit.
	}
	return theirs
}

// isFile reports whether a path from the transcript, which may lead through links, is a file of the tree.
func (t *Tracked) isFile(edited, name string) bool {
	if !strings.EqualFold(filepath.Base(edited), path.Base(name)) {
		return false
	}
	if !filepath.IsAbs(edited) {
		edited = filepath.Join(t.Tree, edited)
	}
	one, err := os.Stat(edited)
	other, otherErr := os.Stat(filepath.Join(t.Tree, name))
	return err == nil && otherErr == nil && os.SameFile(one, other)
}

// writesTo tells a command that changes a file from one that only reads it.
func writesTo(command string, change follow.Change) bool {
	if change.Kind == follow.Tracker && (strings.Contains(command, "ckpt task add") || strings.Contains(command, "ckpt task update")) {
		return true
	}
	name := path.Base(change.Path)
	if !strings.Contains(command, name) {
		return false
	}
	script := shellrun.Parse(command)
	return script.MayWrite || slices.ContainsFunc(script.Writes, func(w shellrun.Write) bool { return path.Base(w.Path) == name })
}

// atWork reports whether a session was there when a file changed: not yet ended, nor killed before.
func atWork(ws *workspace.Workspace, t *Tracked, when time.Time) bool {
	if t.Agent == workspace.ManualAgent {
		return !ws.Config.Restore.Expired(checkpoint.Meta{Created: t.Active}, when)
	}
	return t.Ended.IsZero() && (!when.After(t.Ledger.Hooked) || !when.After(t.Active) || ws.IsLive(t.Session))
}

// hasRival reports whether another session in the work tree can have changed a file at that time:
// its transcript went on afterwards, or it is live and was busy just before.
func hasRival(ws *workspace.Workspace, t *Tracked, when time.Time) bool {
	rows, err := t.DB.Sessions(store.SessionFilter{Tree: t.Tree, Limit: workspace.RecentSessions})
	ws.Warn(err)
	return slices.ContainsFunc(rows, func(row store.Session) bool {
		if row.ID == t.ID || row.Transcript == "" || !row.Ended.IsZero() && row.Ended.Before(when) {
			return false
		}
		modified, found := agents.Modified(row.Transcript)
		if !found {
			return false
		}
		return !modified.Before(when) || row.ID != t.Parent && when.Sub(modified) < creditWait && ws.IsLive(row)
	})
}
