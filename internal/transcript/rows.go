package transcript

import (
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/transcript/tail"
)

// lines is an open source. Its methods are those of a tail.Reader.
type lines interface {
	Peek() ([]byte, error)
	Consume()
	Cursor() tail.Cursor
	Unfinished() []byte
	Unread() int64
	Skip(n int64) error
	Close()
}

// rows reads a source in a database. Its cursor counts the bytes of the lines, and has the last row in Edge and Sum.
type rows struct {
	harness.Rows
	cursor, ahead tail.Cursor
	line          []byte
}

func openRows(database harness.Database, source harness.Source, from tail.Cursor) (*rows, error) {
	open, err := database.Rows(source, harness.Row{Number: from.Edge, Sum: from.Sum})
	from.Seen = stampOfRows(source)
	return &rows{Rows: open, cursor: from}, err
}

func stampOfRows(source harness.Source) tail.Stamp {
	return tail.Stamp{Modified: source.Updated.UnixNano()}
}

func (r *rows) Peek() ([]byte, error) {
	if r.line != nil {
		return r.line, nil
	}
	line, row, err := r.Next()
	if err != nil {
		return nil, err
	}
	r.ahead = tail.Cursor{Offset: r.cursor.Offset + int64(len(line)), Edge: row.Number, Sum: row.Sum, Seen: r.cursor.Seen}
	if r.line = tail.Elide(line); r.line == nil {
		r.line = []byte("{}")
	}
	return r.line, nil
}

func (r *rows) Consume()            { r.cursor, r.line = r.ahead, nil }
func (r *rows) Cursor() tail.Cursor { return r.cursor }
func (*rows) Unfinished() []byte    { return nil }

// Unread is not known without reading, and so rows are never skimmed: the next read goes on with them.
func (*rows) Unread() int64    { return 0 }
func (*rows) Skip(int64) error { return nil }

// lookAtRows is look for a source in a database.
func (p *pass) lookAtRows(s *stream) (modified time.Time) {
	if s.source.Updated.After(p.result.Modified) {
		p.result.Modified = s.source.Updated
	}
	changed := stampOfRows(s.source) != s.mark.Cursor.Seen
	if changed || !s.mark.Drained {
		s.unread = 1
	}
	// The session's own rows are always read: two writes can fall within one millisecond.
	s.mark.Drained = s.mark.Drained && s.source.Subagent && !changed
	return s.source.Updated
}
