package session

import "strings"

const maxAsides = 64

// aside takes the events of a turn whose prompt has no text, such as a call of one of ckpt's own
// skills, and reports whether it took this one. Such a turn leaves the one before it as it was,
// unless it changes a file: then it is a turn like any other.
func (s *State) aside(e Event) bool {
	switch {
	case e.Kind == Prompt && strings.TrimSpace(e.Text) == "":
		if !e.Queued {
			s.closeTurn()
			s.inAside, s.asides = true, appendBounded(s.asides, s.Turn.Number, maxAsides)
		}
		return true
	case !s.inAside:
		return false
	case e.Kind == Edit:
		s.inAside, s.asides = false, s.asides[:max(len(s.asides)-1, 0)]
		s.startTurn()
	}
	return e.Kind == Prose || e.Kind == TurnEnd
}

// turnBefore forgets the asides among the last prompts, and returns the turn that stands without those prompts.
func (s *State) turnBefore(prompts int) int {
	turn := s.Turn.Number
	s.inAside = false
	for range prompts {
		if last := len(s.asides) - 1; last >= 0 && s.asides[last] >= turn {
			s.asides = s.asides[:last]
		} else if turn--; turn <= 0 && len(s.asides) == 0 {
			break
		}
	}
	return max(turn, 0)
}
