// Package tail reads the whole lines of a growing file from a verified cursor, in bounded memory.
package tail

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

// MaxLine is the length above which a line, taken to be JSON, has its long values elided.
const MaxLine = 512 << 10

// ErrChanged says that a file no longer holds the bytes that were read from it.
var ErrChanged = errors.New("the file has been rewritten")

// ErrStopped says that Reader.Stop ended the reading.
var ErrStopped = errors.New("reading was stopped")

// Reader yields the lines that follow a cursor.
type Reader struct {
	// Stop, if set, is asked now and then inside a very long line whether to give up.
	Stop func() bool

	source *source
	lines  *bufio.Reader
	// cursor is past the last line that was consumed, and ahead past the one in hand.
	cursor, ahead Cursor
	line          []byte
	long          []byte
	unfinished    []byte
}

// Open verifies the cursor and returns a reader of the lines from there up to the offset end, or
// of all if end is 0. A Compressed file is decompressed.
func Open(path string, from Cursor, end int64) (*Reader, error) {
	source, err := openSource(path)
	if err != nil {
		return nil, err
	}
	if err := source.resume(from, end); err != nil {
		source.close()
		return nil, fmt.Errorf("resume %s: %w", path, err)
	}
	from.Seen = source.stamp
	return &Reader{source: source, cursor: from, ahead: from}, nil
}

// Close releases the file.
func (r *Reader) Close() { r.source.close() }

// Cursor returns the position after the last line that was consumed.
func (r *Reader) Cursor() Cursor { return r.cursor }

// Unread returns how many bytes are left, or 0 for a compressed file, whose length is not known.
func (r *Reader) Unread() int64 {
	if r.source.compressed() {
		return 0
	}
	return max(r.source.end-r.cursor.Offset, 0)
}

// Peek returns the next line that is not blank, without its ending or a byte order mark. The line
// is valid until the Peek that follows Consume. A last line with no newline is not yet a line: io.EOF.
func (r *Reader) Peek() ([]byte, error) {
	for len(r.line) == 0 {
		r.cursor = r.ahead
		line, err := r.read()
		if err != nil {
			return nil, err
		}
		r.line = trim(line)
	}
	return r.line, nil
}

// Consume moves the cursor past the line that Peek returned.
func (r *Reader) Consume() { r.cursor, r.line = r.ahead, nil }

// Unfinished returns the last line if Peek has found it without a newline.
func (r *Reader) Unfinished() []byte { return trim(r.unfinished) }

func trim(line []byte) []byte {
	return bytes.TrimRight(bytes.TrimPrefix(line, []byte("\ufeff")), " \t\r\n")
}

func (r *Reader) read() ([]byte, error) {
	if r.lines == nil {
		r.lines = bufio.NewReaderSize(r.source.rest, r.atMostUnread(64<<10))
	}
	line, err := r.lines.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		return r.readLong(line)
	}
	if err != nil {
		r.unfinished = line
		return nil, err
	}
	r.ahead.advance(line)
	return line, nil
}

// atMostUnread keeps a buffer small when little is new, as it is on most calls of a hook.
func (r *Reader) atMostUnread(size int64) int {
	if r.source.compressed() {
		return int(size)
	}
	return int(min(r.Unread()+1, size))
}

// readLong gathers a line that does not fit the buffer, and elides it if it passes MaxLine.
func (r *Reader) readLong(piece []byte) ([]byte, error) {
	var short *elider
	// Memory that is never written costs nothing, while growing leaves a copy behind at each step.
	r.long = slices.Grow(r.long[:0], r.atMostUnread(MaxLine))
	ahead := r.ahead
	for err := bufio.ErrBufferFull; ; piece, err = r.lines.ReadSlice('\n') {
		ahead.advance(piece)
		if short == nil && len(r.long)+len(piece) > MaxLine {
			short = &elider{out: make([]byte, 0, 2*MaxLine)}
			short.write(r.long)
		}
		var line []byte
		if short == nil {
			r.long = append(r.long, piece...)
			line = r.long
		} else {
			line = short.write(piece)
		}
		switch {
		case err == nil:
			r.ahead = ahead
			return line, nil
		case !errors.Is(err, bufio.ErrBufferFull):
			r.unfinished = line
			return nil, err
		case short != nil && r.Stop != nil && r.Stop():
			return nil, ErrStopped
		}
	}
}

// Skip passes over about n bytes of a file that is not compressed, up to the start of a line. From
// then on the cursor verifies only while the file does nothing but grow.
func (r *Reader) Skip(n int64) error {
	if n = min(n, r.Unread()); n <= 1 {
		return nil
	}
	target, err := r.source.lineStart(r.cursor.Offset, r.cursor.Offset+n)
	if err != nil || target == r.cursor.Offset {
		return err
	}
	edge := make([]byte, min(target-r.cursor.Offset, 256))
	if _, err := r.source.file.ReadAt(edge, target-int64(len(edge))); err != nil {
		return err
	}
	r.cursor.Offset, r.cursor.Before, r.cursor.Edge = target-int64(len(edge)), r.cursor.Sum, 0
	r.cursor.advance(edge)
	r.ahead, r.line, r.lines = r.cursor, nil, nil
	r.source.rest = io.NewSectionReader(r.source.file, target, r.source.end-target)
	return nil
}
