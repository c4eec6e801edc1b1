package transcript

import (
	"errors"
	"io"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/transcript/tail"
)

// stream is one file that may have something new. It is open only while it is being read, so that
// a session with hundreds of subagents holds few descriptors and buffers.
type stream struct {
	source harness.Source
	mark   mark
	// unread is an estimate, for pacing.
	unread int64
	// lost marks a subagent whose file is long overdue. It is forgotten, so that no later read searches for it.
	lost bool
	// due is the time of a subagent's next line.
	due time.Time

	lines   lines
	decoder harness.Decoder
}

func (p *pass) open(s *stream) error {
	if s.lines != nil {
		return nil
	}
	if database, ok := p.Agent.(harness.Database); ok && !s.source.Updated.IsZero() {
		rows, err := openRows(database, s.source, s.mark.Cursor)
		if err != nil {
			return err
		}
		s.lines = rows
	} else {
		file, err := tail.Open(s.source.Path, s.mark.Cursor, s.source.End)
		if err != nil {
			return err
		}
		s.lines, file.Stop = file, p.pace.expired
	}
	s.mark.Drained = false
	return nil
}

// peek returns the next line, or nil if there is no whole one.
func (s *stream) peek() ([]byte, error) {
	line, err := s.lines.Peek()
	if errors.Is(err, io.EOF) {
		s.mark.Drained = true
		return nil, nil
	}
	return line, err
}

// close brings the mark up to date.
func (s *stream) close(clean cleaner) {
	if s.lines == nil {
		return
	}
	s.mark.Cursor = s.lines.Cursor()
	if s.decoder != nil {
		s.mark.Memo = clean.memo(s.decoder.Memo())
	}
	s.lines.Close()
	s.lines, s.decoder = nil, nil
}
