package harness

import "time"

// Database is an Agent whose client keeps its sessions in a database. A path then names one session
// in it, and its Sources have Updated set.
type Database interface {
	// Updated returns when the session that path names last changed. It reports false for a path
	// that names none, at no cost if that is the path of a file.
	Updated(path string) (time.Time, bool)
	// Rows reads a source from after a row, which is zero at the start. It returns tail.ErrChanged if that row has gone.
	Rows(source Source, after Row) (Rows, error)
}

// Row is the position of a row, and a checksum that tells it from a later one in the same place.
type Row struct {
	Number int64
	Sum    uint32
}

// Rows gives a session's rows as the lines of a transcript.
type Rows interface {
	// Next returns a line that is valid until the next call, or io.EOF at the first row that may still change.
	Next() ([]byte, Row, error)
	Close()
}
