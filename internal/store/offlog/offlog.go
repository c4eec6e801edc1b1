// Package offlog records when ckpt was off in which session, so that what was done then is never read.
// A record is a small file of times, named by a hash of the client's id for the session. It is kept apart from the
// index, which a hook that is off must not open, and which can be lost.
package offlog

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/sys/atomicfile"
)

// Pattern matches the names of the records.
const Pattern = "*.off"

// Span is the time after From, up to and including To.
type Span struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// Holds reports whether a time lies in the span.
func (s Span) Holds(at time.Time) bool { return at.After(s.From) && !at.After(s.To) }

// Record is what is known of one session.
type Record struct {
	// Spans are the times in which ckpt was off, and has come on since.
	Spans []Span `json:"spans,omitempty"`
	// Copied says that the Spans cover the history which the session copied from another.
	Copied bool `json:"copied,omitempty"`
	// Open is set while ckpt is off.
	Open *Open `json:"open,omitempty"`
}

// Open describes a time off that has not ended yet.
type Open struct {
	// Since is when it began, if that is known.
	Since time.Time `json:"since,omitzero"`
	// Rest is when a turn last ended, unless the session has been seen at work after that.
	Rest time.Time `json:"rest,omitzero"`
	// Cause is the Hash of the file that turned ckpt off, or of the variable's name.
	Cause string `json:"cause,omitempty"`
	// Told is the Hash of the fault that the user has been told of.
	Told string `json:"told,omitempty"`
}

// Hash stands for a text that a record must not hold.
func Hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

func path(dir, session string) string {
	return filepath.Join(dir, Hash(checkpoint.ClientID(session))+".off")
}

// Read returns a session's record, which is empty if ckpt was never off in it. One that cannot be read
// says that ckpt is off.
func Read(dir, session string) Record {
	var record Record
	data, err := os.ReadFile(path(dir, session))
	if errors.Is(err, fs.ErrNotExist) {
		return record
	}
	if err != nil || json.Unmarshal(data, &record) != nil {
		return Record{Open: &Open{}}
	}
	return record
}

// Write replaces a session's record.
func Write(dir, session string, record Record) error {
	data, err := json.Marshal(record)
	if err = errors.Join(err, os.MkdirAll(dir, 0o700)); err != nil {
		return err
	}
	return atomicfile.Write(path(dir, session), data, 0o600)
}
