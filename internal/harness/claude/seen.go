package claude

import (
	"slices"

	"ckpt/internal/harness/record"
)

// seen knows the rows that the client appends again with their old uuid. Every hook loads and stores
// it, so it holds only the latest rows and prompts, and knows the rest by their time.
type seen struct {
	// Rows holds two generations of uuids. The older is dropped when the newer is full.
	Rows    []uint32 `json:"rows,omitempty"`
	Prompts []uint32 `json:"prompts,omitempty"`
	// Latest is the latest time of any row, in milliseconds. Horizon and Next are what it was once each generation had begun.
	Latest  int64 `json:"latest,omitempty"`
	Horizon int64 `json:"horizon,omitempty"`
	Next    int64 `json:"next,omitempty"`
}

const generation = 48

func shortID(uuid record.Value) uint32 { return uint32(record.Hash(string(uuid))) }

// repeats reports whether the row has been read before, and notes it if not.
func (s *seen) repeats(r *row) bool {
	if r.id.Text() == "" {
		return false
	}
	id, at := shortID(r.id), max(r.timestamp.Time().UnixMilli(), 0)
	// A row that goes on from a recent one is new whatever its time, since a clock can be set back.
	if slices.Contains(s.Rows, id) || slices.Contains(s.Prompts, id) || at > 0 && at < s.Horizon && !slices.Contains(s.Rows, shortID(r.parent)) {
		return true
	}
	// Only a reply shows that the clock was set back: other rows may be written long after their time.
	if r.kind == "assistant" && at > 0 && at < s.Horizon {
		s.Latest, s.Horizon, s.Next = at, min(s.Horizon, at), min(s.Next, at)
	}
	if s.Latest = max(s.Latest, at); len(s.Rows) == 2*generation {
		s.Rows, s.Horizon = slices.Delete(s.Rows, 0, generation), s.Next
	}
	if len(s.Rows) == generation {
		s.Next = s.Latest
	}
	s.Rows = append(s.Rows, id)
	return false
}

// keep remembers a row that the user sent for longer, since its return would be taken for a rewind.
func (s *seen) keep(uuid record.Value) {
	if uuid.Text() != "" {
		s.Prompts = record.Push(s.Prompts, shortID(uuid), generation)
	}
}
