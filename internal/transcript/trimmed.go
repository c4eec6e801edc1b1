package transcript

import (
	"os"
	"path/filepath"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// given is what a Position knows of the events that were handed on. When a file has changed under its
// cursor, this tells one that was written again, and replaces those events, from one that only lost some.
type given struct {
	// First names the event that opened the conversation, and Last the latest.
	First   record.ID `json:"first,omitempty"`
	FirstAt time.Time `json:"first_at,omitzero"`
	Last    record.ID `json:"last,omitempty"`
	At      time.Time `json:"at,omitzero"`
	// Changed says that the file is being read again, and has not yet shown how it opens. Shrunk says that it got shorter.
	Changed bool `json:"changed,omitempty"`
	Shrunk  bool `json:"shrunk,omitempty"`
	// Trimmed says that it lost its start or its end, and that the events in hand may have been given before.
	Trimmed bool `json:"trimmed,omitempty"`
}

// isTrimmed judges a changed file by the event that now opens it.
func (g *given) isTrimmed(opening *session.Event) bool {
	if nameOf(opening) == g.First {
		return g.Shrunk
	}
	return opening.At.After(g.FirstAt) || opening.Kind == session.Compaction || opening.Kind == session.Summary
}

// hasShrunk reports whether a file of lines is shorter than what was read of it. A client that keeps
// its session as one document also shortens that to rewind.
func hasShrunk(chain []harness.Source, read []mark) bool {
	last := len(chain) - 1
	if last < 0 || len(read) != len(chain) || filepath.Ext(chain[last].Path) != ".jsonl" {
		return false
	}
	info, err := os.Stat(chain[last].Path)
	return err == nil && info.Size() < read[last].Cursor.Offset
}

// carrier hands events on to a sink. Of a transcript that was trimmed, it hands on only the new ones.
type carrier struct {
	Sink
	given
	// waiting holds the events that came while Changed was set.
	waiting []session.Event
}

func (c *carrier) Apply(event session.Event) {
	id := nameOf(&event)
	if c.Changed && id == 0 {
		c.waiting = append(c.waiting, event)
		return
	}
	if c.Changed {
		if c.Changed, c.Trimmed = false, c.isTrimmed(&event); !c.Trimmed {
			c.Restart()
		}
		c.flush()
	}
	if c.Trimmed && event.Kind != session.Setting {
		if event.At.Before(c.At) || event.At.Equal(c.At) && (id == c.Last || id == 0) {
			return
		}
		c.Trimmed = !event.At.After(c.At)
	}
	if id != 0 {
		if c.Last = id; c.First == 0 {
			c.First, c.FirstAt = id, event.At
		}
	}
	if event.At.After(c.At) {
		c.At = event.At
	}
	c.Sink.Apply(event)
}

func (c *carrier) Restart() {
	c.given = given{}
	c.Sink.Restart()
}

// flush hands on the events that waited, or only the settings while it is not known whether the others are new.
func (c *carrier) flush() {
	waiting := c.waiting
	c.waiting = nil
	for _, event := range waiting {
		if event.Kind == session.Setting {
			c.Sink.Apply(event)
		} else if !c.Changed {
			c.Apply(event)
		}
	}
}

// nameOf returns a hash of an event of the conversation, and 0 for any other.
func nameOf(event *session.Event) record.ID {
	const namingBytes = 200
	switch event.Kind {
	case session.Prompt, session.Prose, session.Summary, session.Compaction:
		return record.Hash(string(rune(event.Kind)), event.Text[:min(len(event.Text), namingBytes)])
	}
	return 0
}
