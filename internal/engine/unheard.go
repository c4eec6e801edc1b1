package engine

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/session"
	"ckpt/internal/store"
	"ckpt/internal/store/offlog"
)

// What a session did while ckpt was off is in its transcript, but is not ckpt's to read. It is left out by its time.

// hookLag is how far the lines that a client writes at a session's start or end can be from the hook.
const hookLag = 5 * time.Second

type spans []offlog.Span

// hide reports whether an event lies in a span and is to be left out. Sizes and settings are still
// followed. So are rewinds, which count prompts, so a prompt only loses its words.
func (s spans) hide(event *session.Event) bool {
	// An event without a time may lie in any span.
	if !slices.ContainsFunc(s, func(one offlog.Span) bool { return event.At.IsZero() || one.Holds(event.At) }) {
		return false
	}
	switch event.Kind {
	case session.Usage, session.Compaction, session.Rewind, session.Setting, session.Unknown:
		return false
	case session.Prompt:
		*event = session.Event{Kind: session.Prompt, At: event.At, Queued: event.Queued}
		return false
	default:
		return true
	}
}

// unheard returns the spans of a session, with one that is still open ending at the given time.
func (e *Engine) unheard(row store.Session, end time.Time) spans {
	l, _ := readLedger(row)
	record := offlog.Read(e.Paths.Off(), row.ID)
	all := slices.Concat(l.Unheard, record.Spans)
	if record.Open != nil {
		return append(all, offlog.Span{From: e.heardUntil(row, l), To: end})
	}
	if since := l.unheardSince(row); !since.IsZero() {
		return append(all, offlog.Span{From: since, To: end})
	}
	return all
}

// heardUntil returns the time up to which a session is known to have run with ckpt on.
func (e *Engine) heardUntil(row store.Session, l ledger) time.Time {
	if heard := cmp.Or(l.Heard, l.Modified); !heard.IsZero() {
		return e.notLater(heard)
	}
	// The index may have been rebuilt. Only a save by hand is made while ckpt is off.
	metas, _ := e.opened().Checkpoints(store.Filter{Session: row.ID, Limit: recentSessions})
	for _, meta := range metas {
		if !meta.Trigger.Explicit() {
			return e.notLater(meta.Created)
		}
	}
	return time.Time{}
}

// unheardSince returns the time from which an ended session has gone on with no hook at all, or else zero.
func (l *ledger) unheardSince(row store.Session) time.Time {
	end := row.Ended.Add(hookLag)
	if row.Ended.IsZero() || l.Hooked.IsZero() || l.Hooked.After(end) {
		return time.Time{}
	}
	if info, err := os.Stat(row.Transcript); err != nil || !info.ModTime().After(end) {
		return time.Time{}
	}
	return end
}

// comeOn ends a session's time off, if it has one, and reports whether that took in the signal's own turn.
func (e *Engine) comeOn(t *tracked, signal harness.Signal) (turnHidden bool, err error) {
	open, now := offlog.Read(e.Paths.Off(), t.ID).Open, e.Now()
	if open == nil && (signal.Moment != harness.Start || t.ledger.unheardSince(t.Session).IsZero()) {
		return false, nil
	}
	end := now
	if open != nil {
		end = e.cameOn(open, signal)
		// What the project's own files gained meanwhile is that work's too.
		if t.ledger.Journal == nil {
			e.openJournal(t, true)
		}
		e.report(t.ledger.Journal.Skip(t.Tree, e.Config.Files, e.Clean))
	}
	return !end.Before(now), e.keepUnheard(t, e.unheard(t.Session, end))
}

func (e *Engine) keepUnheard(t *tracked, all spans) error {
	t.unheard, t.off = all, false
	record := offlog.Read(e.Paths.Off(), t.ID)
	record.Spans, record.Open, t.ledger.Unheard = all, nil, nil
	return offlog.Write(e.Paths.Off(), t.ID, record)
}

// unheardInFork is called when a transcript turns out to begin with a copy of another session's. If ckpt was ever
// off in that one, it leaves out the whole copy, whose lines may have new times, and reports that what
// was read must be dropped. The parent's checkpoint then stands in for the copy.
func (e *Engine) unheardInFork(t *tracked) (again bool, err error) {
	parent, own := offlog.Read(e.Paths.Off(), t.state.Parent), offlog.Read(e.Paths.Off(), t.ID)
	if parent.Open == nil && len(parent.Spans) == 0 || own.Copied {
		return false, nil
	}
	own.Spans, own.Copied = append(own.Spans, offlog.Span{To: t.Started}), true
	return true, offlog.Write(e.Paths.Off(), t.ID, own)
}

// unheardBeside returns the spans of the sessions whose transcripts lie beside t's. A session that is
// resumed under a new id may be a copy of any of them, without saying so.
func (e *Engine) unheardBeside(t *tracked) (found spans) {
	entries, _ := os.ReadDir(filepath.Dir(t.Transcript))
	for _, entry := range entries {
		id := strings.TrimSuffix(entry.Name(), filepath.Ext(t.Transcript))
		if id == t.ID || entry.IsDir() {
			continue
		}
		record := offlog.Read(e.Paths.Off(), id)
		if found = append(found, record.Spans...); record.Open == nil {
			continue
		}
		if info, err := entry.Info(); err == nil {
			row, _ := t.db.Session(id)
			l, _ := readLedger(row)
			found = append(found, offlog.Span{From: latestOf(record.Open.Since, e.heardUntil(row, l)), To: info.ModTime().Add(time.Second)})
		}
	}
	for i := range found {
		found[i].To = e.notLater(found[i].To)
	}
	return found
}
