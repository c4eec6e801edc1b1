package tail

import (
	"errors"
	"fmt"
	"io"
)

// Search hands the first lines of a file to match, the last even if it lacks its newline, until
// match accepts one or limit lines have gone by. It reports whether one was accepted.
func Search(path string, limit int, match func(line []byte) bool) (bool, error) {
	reader, err := Open(path, Cursor{}, 0)
	if err != nil {
		return false, err
	}
	defer reader.Close()
	reader.source.rest = shortReads{reader.source.rest}
	for range limit {
		line, err := reader.Peek()
		switch {
		case errors.Is(err, io.EOF):
			return len(reader.Unfinished()) > 0 && match(reader.Unfinished()), nil
		case err != nil:
			return false, fmt.Errorf("read %s: %w", path, err)
		case match(line):
			return true, nil
		}
		reader.Consume()
	}
	return false, nil
}

// shortReads leaves most of a buffer untouched when one line is all that is wanted: a hook pays for
// each page of memory that it writes.
type shortReads struct{ io.Reader }

func (r shortReads) Read(buffer []byte) (int, error) {
	return r.Reader.Read(buffer[:min(len(buffer), 8<<10)])
}
