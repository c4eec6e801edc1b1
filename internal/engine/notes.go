package engine

import (
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/exports"
	"ckpt/internal/engine/ledger"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/notes/follow"
	"ckpt/internal/notes/formats"
	"ckpt/internal/notes/outline"
	"ckpt/internal/session"
)

// baselineNotes notes what the project's files hold when ckpt first hears of a session. If the
// session is already under way, the files are read once, and taken in only if it wrote them.
func baselineNotes(ws *workspace.Workspace, t *Tracked, starting bool) {
	if starting {
		seen := follow.Baseline(t.Tree, ws.Config.Files, ws.Clean)
		t.Ledger.Notes = &seen
	}
}

// continueNotes makes the files that fed a session's parent count as read. What has changed in
// them since is nobody's in this lineage.
func continueNotes(ws *workspace.Workspace, t *Tracked, parent string) {
	row, err := t.DB.Session(parent)
	if err != nil || row.Tree != t.Tree {
		return
	}
	if l, _ := ledger.Read(row); l.Notes != nil {
		// A save by hand goes on to read what its caller has written since.
		if t.Agent != workspace.ManualAgent || t.Version == 0 {
			ws.Warn(l.Notes.Skip(t.Tree, ws.Config.Files, ws.Clean))
		}
		t.Ledger.Notes = l.Notes
	}
}

// readNotes takes in the changes to the project's files that are this session's.
func readNotes(ws *workspace.Workspace, t *Tracked) error {
	firstLook := t.Ledger.Notes == nil
	if firstLook {
		t.Ledger.Notes = &follow.State{}
	}
	// A session that has ended looks again only when it is resumed.
	if !t.Ended.IsZero() && !t.Ledger.Hooked.After(t.Ended) && t.Reading.Bytes == 0 {
		return nil
	}
	seen := t.Ledger.Notes
	changes, err := seen.Scan(t.Tree, ws.Config.Files, ws.Redactor.Knowing(t.Ledger.Position.Secrets).Clean)
	for _, change := range changes {
		switch credit(ws, t, change, firstLook) {
		case ours:
			t.Add(session.Event{
				Kind: session.Noted, At: change.Modified, Subject: change.Path,
				Items: withoutExported(ws, change), Tasks: change.Tasks, Retracted: change.Retracted, Phases: change.Phases,
			}.Without(t.forgottenFrom(change.Modified, false)))
		case theirs:
			seen.Decline(change)
		case undecided:
			seen.Postpone(change)
		}
	}
	t.writes = nil
	return err
}

// withoutExported leaves, of an export that someone edited, the lines that ckpt did not write.
func withoutExported(ws *workspace.Workspace, change follow.Change) []checkpoint.Item {
	if !change.Exported {
		return change.Items
	}
	// With no checkpoint here, the export came from elsewhere and all of its new lines are new.
	last, err := exports.Of(ws, exports.Request{Format: formats.WhatsNext})
	if err != nil {
		return change.Items
	}
	written := map[string]bool{}
	for _, item := range outline.Items(string(last.Data)) {
		written[string(item.Section)+item.Text] = true
	}
	return slices.DeleteFunc(change.Items, func(item checkpoint.Item) bool { return written[string(item.Section)+item.Text] })
}
