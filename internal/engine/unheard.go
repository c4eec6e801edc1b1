package engine

import (
	"os"
	"slices"
	"time"

	"ckpt/internal/session"
	"ckpt/internal/store"
)

// A disabled hook leaves no trace. What shows that a session was resumed with ckpt off is a transcript
// that went on after the session's end with no hook. What was written then is not ckpt's to read.

// span is the time after From, up to and including To.
type span struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// Used says that the span has hidden something.
	Used bool `json:"used,omitempty"`
}

type spans []span

// hide reports whether an event lies in a span and is to be left out. Sizes and settings are still
// followed. So are rewinds, which count prompts, so a prompt only loses its words.
func (s spans) hide(event *session.Event) bool {
	i := slices.IndexFunc(s, func(one span) bool { return event.At.After(one.From) && !event.At.After(one.To) })
	if i < 0 {
		return false
	}
	switch event.Kind {
	case session.Usage, session.Compaction, session.Rewind, session.Setting, session.Unknown:
		return false
	case session.Prompt:
		*event, s[i].Used = session.Event{Kind: session.Prompt, At: event.At, Queued: event.Queued}, true
		return false
	default:
		s[i].Used = true
		return true
	}
}

// noteUnheard records, at a session's start, the time in which it went on with no hook. Some clients write
// a line of their own at every resume, so spans that have been read past and hid nothing are dropped.
func (t *tracked) noteUnheard(now time.Time) {
	l := &t.ledger
	if !t.Ended.IsZero() && !l.Position.Skimmed {
		l.Unheard = slices.DeleteFunc(l.Unheard, func(one span) bool { return !one.Used && t.state.Progress.Updated.After(one.To) })
	}
	l.Unheard = l.unheardUntil(t.Session, now)
}

// unheardSince returns the time from which an ended session has gone on with no hook, or else zero.
func (l *ledger) unheardSince(row store.Session) time.Time {
	// Clients write a session's last lines just after its end.
	const lastLines = 5 * time.Second
	end := row.Ended.Add(lastLines)
	if row.Ended.IsZero() || l.Hooked.IsZero() || l.Hooked.After(end) {
		return time.Time{}
	}
	if info, err := os.Stat(row.Transcript); err != nil || !info.ModTime().After(end) {
		return time.Time{}
	}
	return end
}

// unheardUntil returns all of a session's unheard spans. One that is still open ends at the given time.
func (l *ledger) unheardUntil(row store.Session, end time.Time) spans {
	if since := l.unheardSince(row); !since.IsZero() {
		return append(l.Unheard, span{From: since, To: end})
	}
	return l.Unheard
}
