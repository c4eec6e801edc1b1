package engine

import (
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/formats"
	"ckpt/internal/notes/journal"
	"ckpt/internal/notes/outline"
	"ckpt/internal/session"
)

// openJournal notes what the project's files hold when ckpt first hears of a session. If the
// session is already under way, the files are read once, and taken in only if it wrote them.
func (e *Engine) openJournal(t *tracked, starting bool) {
	if starting {
		seen := journal.Baseline(t.Tree, e.Config.Files, e.Clean)
		t.ledger.Journal = &seen
	}
}

// continueJournal makes the files that fed a session's parent count as read. What has changed in
// them since is nobody's in this lineage.
func (e *Engine) continueJournal(t *tracked, parent string) {
	row, err := t.db.Session(parent)
	if err != nil || row.Tree != t.Tree {
		return
	}
	if l, _ := readLedger(row); l.Journal != nil {
		// A save by hand goes on to read what its caller has written since.
		if t.Agent != manualAgent || t.Version == 0 {
			e.report(l.Journal.Skip(t.Tree, e.Config.Files, e.Clean))
		}
		t.ledger.Journal = l.Journal
	}
}

// readJournal takes in the changes to the project's files that are this session's.
func (e *Engine) readJournal(t *tracked) error {
	firstLook := t.ledger.Journal == nil
	if firstLook {
		t.ledger.Journal = &journal.Seen{}
	}
	// A session that has ended looks again only when it is resumed.
	if !t.Ended.IsZero() && !t.ledger.Hooked.After(t.Ended) && t.read.Bytes == 0 {
		return nil
	}
	seen := t.ledger.Journal
	changes, err := seen.Scan(t.Tree, e.Config.Files, e.Clean)
	for _, change := range changes {
		switch e.credit(t, change, firstLook) {
		case ours:
			t.apply(session.Event{
				Kind: session.Written, At: change.Modified, Subject: change.Path,
				Items: e.withoutExported(change), Tasks: change.Tasks, Retracted: change.Retracted, Phases: change.Phases,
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
func (e *Engine) withoutExported(change journal.Change) []checkpoint.Item {
	if !change.Exported {
		return change.Items
	}
	// With no checkpoint here, the export came from elsewhere and all of its new lines are new.
	last, err := e.Export(Export{Format: formats.WhatsNext})
	if err != nil {
		return change.Items
	}
	written := map[string]bool{}
	for _, item := range outline.Items(string(last.Data)) {
		written[string(item.Section)+item.Text] = true
	}
	return slices.DeleteFunc(change.Items, func(item checkpoint.Item) bool { return written[string(item.Section)+item.Text] })
}
