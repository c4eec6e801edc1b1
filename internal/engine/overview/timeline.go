package overview

import (
	"slices"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
)

// The sources of a timeline's points.
const (
	FromTranscript  = "transcript"
	FromCheckpoints = "checkpoints"
)

// maxCompactions bounds a count that may have come from another machine.
const maxCompactions = 10_000

// Timeline is the size of one session's context over time. Its lists are oldest first.
type Timeline struct {
	Session
	Source      string            `json:"source"`
	Points      []Point           `json:"points"`
	Compactions []Compaction      `json:"compactions"`
	Checkpoints []checkpoint.Meta `json:"checkpoints"`
}

// Point is the size that the context had from a moment on.
type Point struct {
	At     time.Time `json:"at"`
	Tokens int       `json:"tokens"`
}

// Compaction is the client shrinking its context. A size that is unknown is 0.
type Compaction struct {
	At     time.Time `json:"at"`
	Before int       `json:"before"`
	After  int       `json:"after"`
}

// NewTimeline returns a timeline with no points yet. The checkpoints come newest first, as the store lists them.
func NewTimeline(of Session, checkpoints []checkpoint.Meta) *Timeline {
	t := &Timeline{Session: of, Checkpoints: append([]checkpoint.Meta{}, checkpoints...)}
	slices.Reverse(t.Checkpoints)
	t.Restart()
	return t
}

// Restart drops what came from the transcript.
func (t *Timeline) Restart() {
	t.Source, t.Points, t.Compactions = FromTranscript, []Point{}, []Compaction{}
}

// Apply takes in one event of the transcript.
func (t *Timeline) Apply(event session.Event) {
	switch {
	case event.Subagent:
	case event.Kind == session.Compaction && !t.ordered(event.At).IsZero():
		t.compact(event.At)
		t.grow(event.At, event.Tokens)
	case event.Kind == session.Usage:
		t.grow(event.At, event.Tokens)
	}
}

// UseCheckpoints draws the timeline from its checkpoints alone, for a session whose transcript is gone.
func (t *Timeline) UseCheckpoints() {
	t.Restart()
	t.Source = FromCheckpoints
	for _, saved := range t.Checkpoints {
		for len(t.Compactions) < min(saved.Compactions, maxCompactions) {
			t.compact(saved.Created)
		}
		t.grow(saved.Created, saved.Tokens)
	}
}

// Empty reports whether there is nothing to show.
func (t *Timeline) Empty() bool { return len(t.Points)+len(t.Compactions)+len(t.Checkpoints) == 0 }

// Peak returns the largest size that the context has had.
func (t *Timeline) Peak() (peak int) {
	for _, point := range t.Points {
		peak = max(peak, point.Tokens)
	}
	return peak
}

func (t *Timeline) compact(at time.Time) {
	compaction := Compaction{At: t.ordered(at), Before: t.last().Tokens}
	if n := len(t.Compactions); n > 0 && t.Compactions[n-1].After == 0 {
		compaction.Before = 0 // No size was seen between the two.
	}
	t.Compactions = append(t.Compactions, compaction)
}

func (t *Timeline) grow(at time.Time, tokens int) {
	if at = t.ordered(at); tokens <= 0 || at.IsZero() {
		return
	}
	if n := len(t.Compactions); n > 0 && t.Compactions[n-1].After == 0 {
		t.Compactions[n-1].After = tokens
	}
	t.Points = append(t.Points, Point{at, tokens})
}

// ordered keeps time from running backwards, when a clock was set back or a record has no time.
func (t *Timeline) ordered(at time.Time) time.Time {
	if last := t.last().At; at.Before(last) {
		return last
	}
	return at
}

func (t *Timeline) last() Point {
	if len(t.Points) == 0 {
		return Point{}
	}
	return t.Points[len(t.Points)-1]
}
