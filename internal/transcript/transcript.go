// Package transcript reads what is new in a session's files and hands it on as clean events.
package transcript

import (
	"errors"
	"fmt"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/session"
	"ckpt/internal/transcript/tail"
)

// Sink takes the events of a session. Their strings are its own to keep.
type Sink interface {
	Apply(session.Event)
	// Restart says that the events so far no longer hold, and that all will be given again.
	Restart()
}

// Result describes one Read.
type Result struct {
	// Bytes is how much was consumed.
	Bytes int64
	// Behind says that the deadline left something unread.
	Behind bool
	// Files lists those that can still grow, the session's own first.
	Files []string
	// Modified is the time of the latest change to any of the session's files.
	Modified time.Time
}

// Reader reads one agent's transcripts.
type Reader struct {
	Agent harness.Agent
	// Clean redacts text. It is applied to every event, and to what Position keeps of unfinished ones,
	// and may be called from two goroutines at once.
	Clean func(string) string
	// Deadline, if set, is when to stop at the next line.
	Deadline time.Time
	// Enough, if set, can stop a Read as the Deadline does. It may be called while the sink is.
	Enough func() bool
	// Skim lets a Read that would miss its Deadline pass over the middle of what is unread, so that
	// the start and the end of the session still arrive.
	Skim bool
	// WholeOutput keeps the middle of a command's long output, where an error may be.
	WholeOutput bool
	// Final also decodes a last line that lacks only its newline. The Position then must not be used again.
	Final bool
	// Now is the clock that Deadline is held against; nil means the system's.
	Now func() time.Time
}

// Read gives sink the events after pos and advances pos, which matches what sink was given even
// after an error. A transcript that does not exist is no error, and changes nothing.
// One that has lost its start or its end goes on from the events that it gave before, unless that is how its client rewinds.
func (r Reader) Read(path string, pos *Position, sink Sink) (Result, error) {
	if path == "" {
		return Result{}, nil
	}
	sources, err := r.Agent.Sources(path)
	if err != nil {
		return Result{}, fmt.Errorf("find transcript: %w", err)
	}
	if len(sources) == 0 {
		return Result{}, nil
	}
	if r.Now == nil {
		r.Now = time.Now
	}
	chain, _ := partition(sources)
	carrier := &carrier{Sink: sink, given: pos.Given}
	if !pos.follows(chain) || pos.Skimmed && r.Deadline.IsZero() {
		carrier.Restart()
		*pos = Position{}
	}
	read := pos.Chain
	result, err := r.pass(sources, pos, carrier)
	if errors.Is(err, tail.ErrChanged) {
		if carrier.Changed, carrier.Shrunk, *pos = true, hasShrunk(chain, read), (Position{}); carrier.First == 0 || r.Agent.Traits().Erases {
			carrier.Restart()
		}
		result, err = r.pass(sources, pos, carrier)
	}
	carrier.flush()
	pos.Given = carrier.given
	if err != nil {
		return result, fmt.Errorf("read transcript: %w", err)
	}
	return result, nil
}

// Grown reports whether any file of a session has something that pos has not seen, or has changed
// since a time. It opens none of them to read their lines.
func (r Reader) Grown(path string, pos Position, since time.Time) bool {
	sources, err := r.Agent.Sources(path)
	if err != nil || len(sources) == 0 {
		return false
	}
	p := &pass{Reader: r}
	p.plan(sources, &pos)
	return pos.Skimmed || p.unread() > 0 || p.result.Modified.After(since)
}
