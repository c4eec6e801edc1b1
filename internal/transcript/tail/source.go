package tail

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/klauspost/compress/zstd"
)

// maxWindow is the most memory that a compressed file may ask for: zstd's own default limit.
const maxWindow = 128 << 20

// Compressed reports whether a file is read through zstd or gzip.
func Compressed(path string) bool {
	return strings.HasSuffix(path, ".zst") || strings.HasSuffix(path, ".gz")
}

// decompress returns a reader of what a Compressed file holds.
func decompress(file *os.File) (io.ReadCloser, error) {
	if strings.HasSuffix(file.Name(), ".gz") {
		reader, err := gzip.NewReader(file)
		if err != nil {
			return nil, fmt.Errorf("decompress %s: %w", file.Name(), err)
		}
		return reader, nil
	}
	decoder, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

// source is an open file, as it was when it was opened.
type source struct {
	file *os.File
	// plain is set for a compressed file.
	plain io.ReadCloser
	stamp Stamp
	// rest reads from the cursor up to end.
	rest io.Reader
	end  int64
}

func openSource(path string) (*source, error) {
	// Without O_NONBLOCK, opening a FIFO waits for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	s := &source{file: file}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%s is not a regular file; name a session's transcript", path)
	}
	if err == nil && Compressed(path) {
		s.plain, err = decompress(file)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	s.stamp = StampOf(info)
	return s, nil
}

func (s *source) compressed() bool { return s.plain != nil }

func (s *source) close() {
	if s.compressed() {
		_ = s.plain.Close() // A fault in the data has shown itself in reading.
	}
	_ = s.file.Close() // Nothing was written.
}

// resume verifies the cursor and makes rest read on from it.
func (s *source) resume(from Cursor, end int64) error {
	if from.Offset < 0 || from.Edge < 0 || from.Edge > from.Offset || end > 0 && from.Offset > end {
		return ErrChanged
	}
	if s.compressed() {
		s.rest = s.plain
		if end > 0 {
			s.rest = io.LimitReader(s.plain, end)
		}
		return verify(s.rest, from.Offset, 0, from.Sum)
	}
	if s.end = s.stamp.Size; end > 0 {
		s.end = min(s.end, end)
	}
	if from.Offset > s.end {
		return ErrChanged
	}
	s.rest = io.NewSectionReader(s.file, from.Offset, s.end-from.Offset)
	// An agent only appends. After any other change, the edge does not vouch for the bytes before it.
	if grew := s.stamp.File == from.Seen.File && s.stamp.Size > from.Seen.Size; grew || s.stamp == from.Seen {
		return verify(io.NewSectionReader(s.file, from.Offset-from.Edge, from.Edge), from.Edge, from.Before, from.Sum)
	}
	return verify(io.NewSectionReader(s.file, 0, from.Offset), from.Offset, 0, from.Sum)
}

// lineStart returns the first start of a line at or after target. If only an unfinished line
// follows target it returns the start of that, which is not before floor.
func (s *source) lineStart(floor, target int64) (int64, error) {
	const step = 64 << 10
	buffer := make([]byte, step)
	for at := target - 1; at < s.end; at += step {
		piece := buffer[:min(step, s.end-at)]
		if _, err := s.file.ReadAt(piece, at); err != nil {
			return 0, err
		}
		if i := bytes.IndexByte(piece, '\n'); i >= 0 {
			return at + int64(i) + 1, nil
		}
	}
	for end := target; end > floor; end -= step {
		piece := buffer[:min(step, end-floor)]
		if _, err := s.file.ReadAt(piece, end-int64(len(piece))); err != nil {
			return 0, err
		}
		if i := bytes.LastIndexByte(piece, '\n'); i >= 0 {
			return end - int64(len(piece)-i-1), nil
		}
	}
	return floor, nil
}
