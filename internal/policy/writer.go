package policy

import (
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
)

// Writer holds the settings of the writer.
type Writer struct {
	Enabled bool
	// Command is the program to run in place of the session's own client.
	Command []string
	Model   string
	// Timeout bounds one call, and DailyTokens, unless it is 0, all calls of one day.
	Timeout     time.Duration
	DailyTokens int
	// Pause is the quiet after a turn that calls for a brief. 0 is never.
	Pause    time.Duration
	Headless bool
}

// DefaultWriter returns the settings of a user who has configured none.
func DefaultWriter() Writer {
	return Writer{Timeout: 2 * time.Minute, DailyTokens: 300_000, Pause: 10 * time.Second}
}

const (
	// WriterWindow is how long after a session's last activity its brief may still be written.
	WriterWindow = time.Hour
	// After its freeCalls, a session earns one token for the writer with each tokensPerToken that it consumes.
	freeCalls, tokensPerToken = 3, 111
	// routineShare of the daily cap may go to calls at intervals and pauses. The rest is kept for compactions and ends.
	routineShare = 0.75
	// realTalk is the number of messages that are real work even without an edit.
	realTalk = 6
)

// Writing is what a session remembers of the writer's calls, failed ones included.
type Writing struct {
	Calls  int `json:"calls,omitempty"`
	Tokens int `json:"tokens,omitempty"`
	// At is when the last call began. The next four say how far the session had got.
	At          time.Time `json:"at,omitzero"`
	Order       int       `json:"order,omitempty"`
	Edits       int       `json:"edits,omitempty"`
	Context     int       `json:"context,omitempty"`
	Compactions int       `json:"compactions,omitempty"`
	// Compacting is the latest message at a compaction that no call has followed.
	Compacting int `json:"compacting,omitempty"`
}

// Begin records a call.
func (w *Writing) Begin(state *session.State, now time.Time) {
	p := state.Progress
	*w = Writing{Calls: w.Calls + 1, Tokens: w.Tokens, At: now, Order: state.Mark().Order, Edits: p.Edits, Context: p.Tokens, Compactions: p.Compactions}
}

// Candidate is a session whose brief might be written.
type Candidate struct {
	State    *session.State
	Writing  Writing
	Headless bool
	// Active is its last activity. Ended is zero while it is open.
	Active, Ended time.Time
	// Interval is the growth of the context that calls for a brief, or 0.
	Interval int
	// SpentToday is the tokens that the writer has used in all sessions.
	SpentToday int
}

// Due returns when the session's brief is to be written if nothing more happens, or zero for never.
func (w Writer) Due(c Candidate, now time.Time) time.Time {
	last, progress, written := c.Writing, c.State.Progress, c.State.Handoff().Order
	grown := progress.Tokens
	if progress.Compactions == last.Compactions {
		grown -= last.Context
	}
	said := c.State.Mark().Order - last.Order
	// Small talk is not worth a first brief, but any turn outdates one that has been written.
	worked := progress.Edits > last.Edits || said >= realTalk || said > 0 && written > 0
	switch {
	case !w.Enabled, c.Headless && !w.Headless, !saidSince(c.State, written):
	case !c.Ended.IsZero():
		if last.At.Before(c.Ended) && now.Sub(c.Ended) < WriterWindow {
			return now
		}
	case now.Sub(c.Active) >= WriterWindow:
	case last.Compacting > written:
		return now
	case last.Calls >= freeCalls && (last.Tokens+last.Tokens/last.Calls)*tokensPerToken > progress.Consumed:
	case w.DailyTokens > 0 && float64(c.SpentToday) > routineShare*float64(w.DailyTokens):
	case c.Interval > 0 && grown >= c.Interval:
		return now
	case w.Pause > 0 && worked && c.State.Turn.Stage != session.Running:
		return c.Active.Add(w.Pause)
	}
	return time.Time{}
}

// saidSince passes over the client's summaries, which only tell again what was there.
func saidSince(state *session.State, order int) bool {
	for i := len(state.Messages) - 1; i >= 0 && state.Messages[i].Order > order; i-- {
		if state.Messages[i].Kind != checkpoint.KindSummary {
			return true
		}
	}
	return false
}
