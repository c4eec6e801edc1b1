package transcript

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/transcript/tail"

	"ckpt/internal/session"
)

// quietAfter is how long before the session's latest change a subagent counts as finished. It is
// still read if it grows, but no longer listed as a file to watch.
const quietAfter = 30 * time.Minute

func endOfTime() time.Time { return time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC) }

// planSubagents keeps the mark of a file that has gone: what it gave still holds. Every file is looked
// at, since nothing else shows for certain that a subagent which had finished has been resumed.
func (p *pass) planSubagents(listed []harness.Source, pos *Position) {
	byKey := make(map[string]*stream, len(listed))
	add := func(m mark) {
		s := &stream{source: harness.Source{Key: m.Key, Path: m.Path, Subagent: true}, mark: m}
		byKey[m.Key], p.subagents = s, append(p.subagents, s)
	}
	for m := range pos.Drained.all {
		add(m)
	}
	for _, m := range pos.Subagents {
		add(m)
	}
	for _, source := range listed {
		if byKey[source.Key] == nil {
			add(mark{Key: source.Key})
		}
		byKey[source.Key].source = source
	}
	for _, s := range p.subagents {
		p.enlist(s)
	}
}

// adopt adds a subagent that the transcript has named.
func (p *pass) adopt(key string, at time.Time) {
	named := func(s *stream) bool { return s.mark.Key == key }
	if !slices.ContainsFunc(p.subagents, named) && !slices.ContainsFunc(p.chain, named) {
		s := &stream{mark: mark{Key: key, Named: true, Began: at}}
		p.subagents = append(p.subagents, s)
		p.enlist(s)
	}
}

// enlist makes a subagent wait its turn if it has anything new.
func (p *pass) enlist(s *stream) {
	modified, found := p.look(s)
	if delegator, ok := p.Agent.(harness.Delegator); ok && !found && s.mark.Named {
		if s.source, found = delegator.Subagent(p.chain[len(p.chain)-1].source.Path, s.mark.Key); found {
			s.mark.Path = s.source.Path
			modified, found = p.look(s)
		} else if s.mark.Drained {
			// It was deleted. The search for it may go through all of the user's sessions, so it is not repeated.
			s.mark.Named, s.mark.Path = false, ""
		} else {
			s.lost = s.mark.Path == "" && p.result.Modified.Sub(s.mark.Began) > quietAfter
		}
	}
	if !found {
		return
	}
	if p.result.Modified.Sub(modified) < quietAfter {
		p.result.Files = append(p.result.Files, s.source.Path)
	}
	if !s.mark.Drained {
		p.waiting = slices.Insert(p.waiting, 0, s)
	}
}

// catchUp delivers the subagents' lines from before limit, oldest first, until the deadline.
func (p *pass) catchUp(limit time.Time) {
	for len(p.waiting) > 0 {
		s := p.waiting[0]
		if !s.due.Before(limit) || p.pace.expired() {
			return
		}
		err := p.step(s)
		if errors.Is(err, tail.ErrStopped) {
			return
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			p.trouble = errors.Join(p.trouble, err)
		}
		p.waiting = slices.DeleteFunc(p.waiting, func(other *stream) bool { return other == s })
		if err != nil || s.mark.Drained {
			s.close(p.clean)
		} else {
			place, _ := slices.BinarySearchFunc(p.waiting, s, dueOrder)
			p.waiting = slices.Insert(p.waiting, place, s)
		}
		if p.mustSkim() {
			p.skipSubagents()
		}
	}
}

func dueOrder(a, b *stream) int {
	return cmp.Or(a.due.Compare(b.due), cmp.Compare(a.mark.Key, b.mark.Key))
}

// step decodes the line that is due, if its time is known, and learns the time of the next.
func (p *pass) step(s *stream) error {
	if err := p.open(s); err != nil {
		return err
	}
	line, err := s.peek()
	if line == nil {
		return err
	}
	if s.due.IsZero() {
		// Its turn may be far off, so it gives its buffer back.
		s.due = p.timeOf(line, time.Unix(0, 0))
		s.close(p.clean)
		return nil
	}
	p.decode(s, line, p.deliver)
	if line, err = s.peek(); line != nil {
		s.due = p.timeOf(line, s.due)
	}
	return err
}

// timeOf returns a line's time, unless that is before otherwise.
func (p *pass) timeOf(line []byte, otherwise time.Time) time.Time {
	if at := p.Agent.TimeOf(line); at.After(otherwise) {
		return at
	}
	return otherwise
}

// keepOfSubagent reports whether a subagent's event belongs to its parent's session. Its work and the
// tokens that it spends do; its conversation and the size of its context are its own.
func keepOfSubagent(event *session.Event) bool {
	event.Tokens, event.Window = 0, 0
	return event.Kind == session.Edit || event.Kind == session.Command || event.Kind == session.Usage
}
