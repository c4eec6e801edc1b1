package transcript

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/session"
	"ckpt/internal/transcript/tail"
)

// pass is one reading of a session's files from a position.
type pass struct {
	Reader
	clean   cleaner
	deliver func(session.Event)
	pace    pace

	chain, subagents []*stream
	// waiting holds the subagents that have lines to give, the one that is due first.
	waiting []*stream
	skimmed bool

	result Result
	// trouble is what went wrong with subagents' files, which must not hold up the session's own.
	trouble error
}

func (r Reader) pass(sources []harness.Source, pos *Position, sink Sink) (Result, error) {
	p := &pass{Reader: r, clean: cleaner(r.Clean), skimmed: pos.Skimmed}
	p.pace = newPace(r)
	p.plan(sources, pos)
	// Decoding, cleaning and the sink run apart, since which of them is slowest varies with the agent.
	size, secrets := p.unread(), pos.Secrets
	err := relay(size, sink.Apply, func(deliver func(session.Event)) error {
		return relay(size, func(event session.Event) { deliver(p.clean.event(event, &secrets, p.WholeOutput)) }, p.run)
	})
	*pos = p.position(len(pos.Drained))
	if pos.Secrets = secrets; len(secrets.Given) > 0 {
		pos.RewriteMemos(secrets.Hide)
	}
	if errors.Is(err, tail.ErrStopped) {
		p.result.Behind, err = true, nil
	}
	return p.result, errors.Join(err, p.trouble)
}

// plan pairs each source with its mark, and looks at how much of it is new.
func (p *pass) plan(sources []harness.Source, pos *Position) {
	chain, listed := partition(sources)
	for _, source := range chain {
		s := &stream{source: source, mark: mark{Key: source.Key, End: source.End}}
		if len(p.chain) < len(pos.Chain) {
			s.mark = pos.Chain[len(p.chain)]
		}
		p.chain = append(p.chain, s)
		if source.End == 0 {
			p.result.Files = append(p.result.Files, source.Path)
		}
		if source.Journal != "" {
			p.result.Files = append(p.result.Files, source.Journal)
		}
		p.look(s)
	}
	p.planSubagents(listed, pos)
}

// partition separates a session's own files from its subagents', which follow them.
func partition(sources []harness.Source) (chain, subagents []harness.Source) {
	if first := slices.IndexFunc(sources, func(s harness.Source) bool { return s.Subagent }); first >= 0 {
		return sources[:first], sources[first:]
	}
	return sources, nil
}

// look notes a file's size and time, and reports whether there is such a file.
func (p *pass) look(s *stream) (modified time.Time, found bool) {
	if !s.source.Updated.IsZero() {
		return p.lookAtRows(s), true
	}
	info, err := os.Stat(s.source.Path)
	if err != nil || !info.Mode().IsRegular() {
		s.mark.Drained = s.mark.Drained && s.source.Subagent
		return time.Time{}, false
	}
	if s.source.End > 0 {
		// What a rewind or a fork kept never changes, though the rest of the file may.
		s.unread = max(min(s.source.End, info.Size())-s.mark.Cursor.Offset, 0)
		return info.ModTime(), true
	}
	if info.ModTime().After(p.result.Modified) {
		p.result.Modified = info.ModTime()
	}
	// The session's own file is always verified: two writes can fall within one tick of the file clock.
	live := !s.source.Subagent && !tail.Compressed(s.source.Path)
	s.mark.Drained = s.mark.Drained && !live && tail.StampOf(info) == s.mark.Cursor.Seen
	s.unread = max(info.Size()-s.mark.Cursor.Offset, 0)
	return info.ModTime(), true
}

func (p *pass) unread() (total int64) {
	for _, streams := range [][]*stream{p.chain, p.waiting} {
		for _, s := range streams {
			total += s.unread
		}
	}
	return total
}

// position closes the files and returns how far they were read. packedSize is a hint.
func (p *pass) position(packedSize int) Position {
	pos := Position{Skimmed: p.skimmed, Drained: make(packedMarks, 0, packedSize)}
	for _, s := range p.chain {
		s.close(p.clean)
		pos.Chain = append(pos.Chain, s.mark)
	}
	for _, s := range p.subagents {
		if s.close(p.clean); s.mark.Drained {
			pos.Drained = pos.Drained.add(&s.mark)
		} else if !s.lost {
			pos.Subagents = append(pos.Subagents, s.mark)
		}
	}
	return pos
}

func (p *pass) run(deliver func(session.Event)) error {
	p.deliver = func(event session.Event) {
		if !event.Subagent || keepOfSubagent(&event) {
			deliver(detached(event))
		}
	}
	for _, s := range p.chain {
		if err := p.readOwn(s); err != nil {
			return err
		}
	}
	p.catchUp(endOfTime())
	if len(p.waiting) > 0 {
		return tail.ErrStopped
	}
	return nil
}

func (p *pass) readOwn(s *stream) error {
	if s.mark.Drained {
		return nil
	}
	if err := p.open(s); err != nil {
		return err
	}
	defer s.close(p.clean)
	emit := p.emitOwn
	for {
		line, err := s.peek()
		switch {
		case err != nil:
			return err
		case line == nil:
			if last := s.lines.Unfinished(); p.Final && s.source.End == 0 && json.Valid(last) {
				p.decoderOf(s).Decode(last, emit)
			}
			return nil
		case p.pace.expired():
			return tail.ErrStopped
		}
		p.decode(s, line, emit)
		if err := p.skimIfLate(s); err != nil {
			return err
		}
	}
}

// emitOwn delivers an event of the session after what its subagents did before it. Files that are
// read as they grow give that order by themselves; this gives it to those that are read at once.
func (p *pass) emitOwn(event session.Event) {
	if len(p.waiting) > 0 && !event.At.IsZero() {
		p.catchUp(event.At)
	}
	p.deliver(event)
}

func (p *pass) decoderOf(s *stream) harness.Decoder {
	if s.decoder == nil {
		s.decoder = p.Agent.NewDecoder(s.source, s.mark.Memo)
	}
	return s.decoder
}

func (p *pass) decode(s *stream, line []byte, emit func(session.Event)) {
	p.decoderOf(s).Decode(line, emit)
	if spawner, ok := s.decoder.(harness.Spawner); ok {
		for _, key := range spawner.Spawned() {
			p.adopt(key, p.Agent.TimeOf(line))
		}
	}
	before := s.lines.Cursor().Offset
	s.lines.Consume()
	length := s.lines.Cursor().Offset - before
	s.unread = max(s.unread-length, 0)
	p.result.Bytes += length
}
