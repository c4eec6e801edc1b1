package transcript

import (
	"errors"
	"time"
)

// pace holds a pass to its deadline.
type pace struct {
	now             func() time.Time
	enough          func() bool
	start, deadline time.Time
	// latest is what the clock said when it was last read.
	latest time.Time
	// decided says that the pass has chosen whether to skim.
	decided bool
	// keep is how many bytes at the end of the session a skimming pass has time for; 0 if it reads all.
	keep int64
}

func newPace(r Reader) pace {
	start := r.Now()
	return pace{now: r.Now, enough: r.Enough, start: start, latest: start, deadline: r.Deadline}
}

func (p *pace) expired() bool {
	if p.enough != nil && p.enough() {
		return true
	}
	if p.deadline.IsZero() {
		return false
	}
	p.latest = p.now()
	return !p.latest.Before(p.deadline)
}

// mustSkim decides once, a quarter of the way to the deadline, from the speed so far. It reads
// everything if that takes at most twice as long again, and otherwise as much again from the end.
// Either way a quarter of the time or more is left for a machine that slows down.
func (p *pass) mustSkim() bool {
	const smallest = 1 << 20
	pace := &p.pace
	if p.Skim && !pace.decided && !pace.deadline.IsZero() && pace.latest.Sub(pace.start) >= pace.deadline.Sub(pace.start)/4 {
		pace.decided = true
		if done := max(p.result.Bytes, smallest); p.unread() > 2*done {
			pace.keep, p.skimmed = done, true
		}
	}
	return pace.keep > 0
}

// skimIfLate passes over the subagents' backlog and then, if that is not enough, the middle of the session.
func (p *pass) skimIfLate(s *stream) error {
	if !p.mustSkim() {
		return nil
	}
	p.skipSubagents()
	excess := p.unread() - p.pace.keep
	if excess <= 0 {
		return nil
	}
	err := s.lines.Skip(excess)
	s.unread = min(s.unread, s.lines.Unread())
	return err
}

func (p *pass) skipSubagents() {
	for _, s := range p.waiting {
		err := p.open(s)
		if err == nil {
			err = s.lines.Skip(s.lines.Unread())
			s.close(p.clean)
		}
		p.trouble = errors.Join(p.trouble, err)
	}
	p.waiting = nil
}
