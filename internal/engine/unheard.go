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
}

type spans []span

// hide reports whether an event lies in a span and is to be left out. Sizes are still followed. So are
// rewinds, which count prompts, so a prompt only loses its words.
func (s spans) hide(event *session.Event) bool {
	if !slices.ContainsFunc(s, func(one span) bool { return event.At.After(one.From) && !event.At.After(one.To) }) {
		return false
	}
	if event.Kind == session.Prompt {
		*event = session.Event{Kind: session.Prompt, At: event.At, Queued: event.Queued}
		return false
	}
	return event.Kind != session.Usage && event.Kind != session.Compaction && event.Kind != session.Rewind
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
		return append(l.Unheard, span{since, end})
	}
	return l.Unheard
}
