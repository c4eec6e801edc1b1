package ledger

import (
	"slices"
	"time"

	"ckpt/internal/harness/agents"
	"ckpt/internal/session"
	"ckpt/internal/store"
	"ckpt/internal/store/offlog"
)

// What a session did while ckpt was off is in its transcript, but is not ckpt's to read. It is left out by its time.

// HookLag is how far the lines that a client writes at a session's start or end can be from the hook.
const HookLag = 5 * time.Second

// OffTimes are the spans in which a session went on with ckpt off.
type OffTimes []offlog.Span

// Hide reports whether an event lies in a span and is to be left out. Sizes and settings are still
// followed. So are rewinds, which count prompts, so a prompt only loses its words.
func (s OffTimes) Hide(event *session.Event) bool {
	// An event without a time may lie in any span, and a summary tells of all that came before it.
	if !slices.ContainsFunc(s, func(one offlog.Span) bool {
		return event.At.IsZero() || one.Holds(event.At) || event.Kind == session.Summary && event.At.After(one.From)
	}) {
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

// OffSince returns the time from which an ended session has gone on with no hook at all, or else zero.
func (l *Ledger) OffSince(row store.Session) time.Time {
	end := row.Ended.Add(HookLag)
	if row.Ended.IsZero() || l.Hooked.IsZero() || l.Hooked.After(end) {
		return time.Time{}
	}
	if modified, _ := agents.Modified(row.Transcript); !modified.After(end) {
		return time.Time{}
	}
	return end
}
