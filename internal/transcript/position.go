package transcript

import (
	"encoding/binary"
	"encoding/json"
	"slices"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/redact"
	"ckpt/internal/transcript/tail"
)

// Position is how far each file of a session has been read. The zero Position is the start.
type Position struct {
	// Chain holds the session's own files, oldest first.
	Chain []mark `json:"chain,omitempty"`
	// Subagents holds the subagents that have lines left, and Drained the rest, which can be hundreds.
	Subagents []mark      `json:"subagents,omitempty"`
	Drained   packedMarks `json:"drained,omitempty"`
	// Skimmed says that a part was passed over. A Read with no deadline starts again and reads it all.
	Skimmed bool  `json:"skimmed,omitempty"`
	Given   given `json:"given,omitzero"`
	// Secrets is what the redaction of the next messages depends on.
	Secrets redact.Conversation `json:"secrets,omitzero"`
}

// mark is the position in one file.
type mark struct {
	Key string `json:"key"`
	End int64  `json:"end,omitempty"`
	// Named marks a subagent that only the transcript names, and Path is where it was last found.
	Named bool   `json:"named,omitempty"`
	Path  string `json:"path,omitempty"`
	// Began is when such a subagent was named. It is kept until its file has been read.
	Began time.Time `json:"began,omitzero"`

	Cursor tail.Cursor     `json:"cursor,omitzero"`
	Memo   json.RawMessage `json:"memo,omitempty"`
	// Drained says that no whole line was left in the file as the cursor last saw it.
	Drained bool `json:"drained,omitempty"`
}

// follows reports whether the position is one in the chain of files that the session has now.
func (p *Position) follows(chain []harness.Source) bool {
	return len(p.Chain) == 0 || slices.EqualFunc(p.Chain, chain, func(m mark, s harness.Source) bool {
		return m.Key == s.Key && m.End == s.End
	})
}

// packedMarks holds drained marks in binary. Every hook loads and stores them all, and as JSON each
// would cost several times as much as looking at its file does.
type packedMarks []byte

// add appends a mark: its numbers, and then its texts, each after its length.
func (p packedMarks) add(m *mark) packedMarks {
	c := m.Cursor
	for _, number := range [...]int64{c.Offset, int64(c.Sum), int64(c.Before), c.Edge, int64(c.Seen.File), c.Seen.Size - c.Offset, c.Seen.Modified} {
		p = binary.AppendVarint(p, number)
	}
	p = append(binary.AppendVarint(p, int64(len(m.Key))), m.Key...)
	p = append(binary.AppendVarint(p, int64(len(m.Path))), m.Path...)
	return append(binary.AppendVarint(p, int64(len(m.Memo))), m.Memo...)
}

// all yields the marks, up to the first that is damaged.
func (p packedMarks) all(yield func(mark) bool) {
	damaged := false
	number := func() int64 {
		value, size := binary.Varint(p)
		p, damaged = p[max(size, 0):], damaged || size <= 0
		return value
	}
	text := func() (value []byte) {
		length := number()
		if damaged = damaged || length < 0 || length > int64(len(p)); !damaged && length > 0 {
			value, p = p[:length], p[length:]
		}
		return value
	}
	for len(p) > 0 {
		c := tail.Cursor{Offset: number(), Sum: uint32(number()), Before: uint32(number()), Edge: number()}
		c.Seen = tail.Stamp{File: uint64(number()), Size: c.Offset + number(), Modified: number()}
		m := mark{Cursor: c, Key: string(text()), Path: string(text()), Memo: text(), Drained: true}
		if m.Named = m.Path != ""; damaged || !yield(m) {
			return
		}
	}
}

// RewriteMemos changes each text in the decoders' memos.
func (p *Position) RewriteMemos(with func(string) string) {
	rewrite := func(m *mark) {
		if len(m.Memo) > 0 {
			m.Memo = cleaner(with).memo(m.Memo)
		}
	}
	for _, marks := range [][]mark{p.Chain, p.Subagents} {
		for i := range marks {
			rewrite(&marks[i])
		}
	}
	var drained packedMarks
	for m := range p.Drained.all {
		rewrite(&m)
		drained = drained.add(&m)
	}
	p.Drained = drained
}
