package workspace

import (
	"cmp"
	"errors"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/session"
	"ckpt/internal/store"
	"ckpt/internal/store/offlog"
	"ckpt/internal/transcript"
)

// Sequel returns the id under which a forgotten session goes on. That begins with the user's next prompt, since
// the rest of a turn tells of what came before; until then the error is store.ErrForgotten.
// All that lies before the prompt counts as a time off, and so is never read.
func (ws *Workspace) Sequel(agent harness.Agent, signal harness.Signal) (string, error) {
	db, err := ws.Store()
	if err != nil {
		return "", err
	}
	id, forgotten, err := db.Sequel(signal.Session)
	if err != nil || agent.Traits().Transcripts == "" {
		return id, err
	}
	if _, err := db.Session(id); !errors.Is(err, store.ErrNotFound) {
		return id, err
	}
	if signal.Subagent {
		return "", store.ErrForgotten
	}
	found, reader := &nextPrompt{after: forgotten}, ws.Reader(agent)
	reader.Clean = func(text string) string { return text } // Only times are kept.
	if _, err := reader.Read(signal.Transcript, &transcript.Position{}, found); err != nil || found.at.IsZero() {
		return "", cmp.Or(err, store.ErrForgotten)
	}
	before := offlog.Span{From: found.start.Add(-time.Nanosecond), To: found.at.Add(-time.Nanosecond)}
	record := offlog.Read(ws.Paths.Off(), id)
	record.Spans = append(record.Spans, before)
	return id, offlog.Write(ws.Paths.Off(), id, record)
}

// nextPrompt finds the time of a transcript's start, and of its first prompt after some moment.
type nextPrompt struct{ after, start, at time.Time }

// Apply implements transcript.Sink.
func (n *nextPrompt) Apply(event session.Event) {
	if !event.At.IsZero() && (n.start.IsZero() || event.At.Before(n.start)) {
		n.start = event.At
	}
	if n.at.IsZero() && event.Kind == session.Prompt && event.At.After(n.after) {
		n.at = event.At
	}
}

// Restart implements transcript.Sink.
func (n *nextPrompt) Restart() { n.at = time.Time{} }
