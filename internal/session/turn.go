package session

// Stage is how far a turn has got.
type Stage uint8

// The stages. A turn that is Running when its session is restored was cut off.
const (
	Idle Stage = iota
	Running
	Finished
	Stopped
)

// Turn is a prompt and the work that follows it.
type Turn struct {
	// Number counts the prompts that still stand.
	Number int
	Stage  Stage
	// Edits and Commands count the work done so far.
	Edits, Commands int
	// LastStep is the latest file edited if Edited is set, and else the latest command that did more than look.
	LastStep string
	Edited   bool
	// Declined says that the user refused the last step.
	Declined bool
	// Spoke is the number of the agent's latest message, if no work has followed it.
	Spoke int
	// WentOn says that a tool call has followed that message, or that the message announces one.
	WentOn bool

	// lastProse is the digest of the agent's latest message, by which Concluded knows that it has it.
	lastProse uint64
}

func (t *Turn) code(c *codec) {
	number(c, &t.Number, &t.Edits, &t.Commands, &t.Spoke)
	number(c, &t.Stage)
	number(c, &t.lastProse)
	text(c, &t.LastStep)
	c.flags(&t.Edited, &t.Declined, &t.WentOn)
}

func (t *Turn) step(subject string, edited bool) {
	t.LastStep, t.Edited, t.Declined, t.Spoke = subject, edited, false, 0
	if edited {
		t.Edits++
	} else {
		t.Commands++
	}
}

func (s *State) startTurn() {
	s.closeTurn()
	s.Turn = Turn{Number: s.Turn.Number + 1, Stage: Running}
}

// closeTurn ends a turn whose end was never reported.
func (s *State) closeTurn() {
	if s.Turn.Spoke == 0 {
		s.endTurn(Interrupted)
	} else {
		s.endTurn(Succeeded)
	}
}

// endTurn reports whether that changed anything: some agents report the end twice.
func (s *State) endTurn(outcome Outcome) bool {
	if s.Turn.Stage != Running {
		return false
	}
	s.Turn.Stage = Finished
	if outcome == Interrupted || outcome == Failed {
		s.Turn.Stage = Stopped
	}
	for i := len(s.Messages) - 1; i >= 0 && s.Messages[i].Turn == s.Turn.Number; i-- {
		m := &s.Messages[i]
		m.Worked, m.Closing = s.Turn.Edits > 0, m.Closing || s.Turn.Stage == Finished && m.Order == s.Turn.Spoke
	}
	return true
}
