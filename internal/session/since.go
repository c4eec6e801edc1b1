package session

// age counts the turns that have begun since a statement was made.
func (s *State) age(st *Statement) int { return s.Turn.Number - st.Turn }

// messagesSince counts the messages, of any voice, that have followed a statement's own.
func (s *State) messagesSince(st *Statement) int { return s.messages - st.Message }

func (s *State) editedSince(st *Statement) bool { return st.Edits < s.Progress.Edits }

func (s *State) checkedSince(st *Statement) bool { return st.Message <= s.checked }

func (s *State) inEarlierTurn(st *Statement) bool { return st.Turn < s.Turn.Number }

// inTurnBefore reports whether a statement is of the turn that the latest prompt replies to.
func (s *State) inTurnBefore(st *Statement) bool { return s.age(st) == 1 }

// turnIsOver reports whether a statement's turn has finished, or another has begun.
func (s *State) turnIsOver(st *Statement) bool {
	return s.inEarlierTurn(st) || s.Turn.Stage == Finished
}
