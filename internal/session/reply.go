package session

import (
	"slices"
	"strings"

	"ckpt/internal/prose"
)

const (
	// replySentences is how many sentences at the start of a prompt may speak of the turn before.
	replySentences = 3
	// shortReply is the most words in a prompt that only answers the agent.
	shortReply = 3
)

// react reads the start of a prompt as a reply to the turn before. It returns the sentences that say more than "ok".
func (s *State) react(sentences []prose.Sentence, shownError string) []prose.Sentence {
	options := s.options
	s.options = nil
	if slices.ContainsFunc(opening(sentences), refutes) || s.repeatsError(shownError) {
		s.refute()
		return sentences
	}
	s.dispute(sentences, shownError != "")
	label, bare, replies := replyIn(sentences)
	i := slices.IndexFunc(options, func(o option) bool { return o.label == label })
	if !replies || i < 0 {
		return sentences
	}
	if label == asked {
		s.say(single(options[i].text+answerMark+sentences[0].Text), Answered)
	} else {
		agreed := single(options[i].text)
		if label != proposed {
			agreed[0].Cues |= prose.Numbered
		}
		s.say(agreed, Agreed)
	}
	if label == proposed {
		s.endorse()
	}
	s.dropOptions(options, label)
	if bare {
		return sentences[1:]
	}
	return sentences
}

// opening returns the part of a prompt that may speak of the turn before.
func opening(sentences []prose.Sentence) []prose.Sentence {
	return sentences[:min(len(sentences), replySentences)]
}

// replyIn returns the label of the option that a prompt picks, whether its first sentence does
// nothing else, and whether it is a reply at all.
func replyIn(sentences []prose.Sentence) (label string, bare, replies bool) {
	if len(sentences) == 0 || sentences[0].Cues.Any(prose.Question|prose.Pasted) {
		return "", false, false
	}
	first := &sentences[0]
	if label, bare = prose.Choice(first.Text); label != "" {
		return label, bare, true
	}
	short := first.Words <= shortReply && !first.Cues.Any(prose.Requests|prose.Directs|prose.Forbids)
	if !first.Cues.Any(prose.Assents) {
		ownBusiness := first.Cues.Any(prose.Chore|prose.Trouble) || strings.HasPrefix(first.Text, "/")
		return asked, true, short && len(sentences) == 1 && !ownBusiness && first.Size+first.Figures > 0
	}
	// An "OK." before a new request only acknowledges.
	movesOn := slices.ContainsFunc(sentences[1:], func(s prose.Sentence) bool { return s.Cues.Any(prose.Requests | prose.Question) })
	return proposed, true, !movesOn && (first.Size == 0 || short && !first.Cues.Any(prose.Names))
}

// endorse marks the closing message that the user said "ok" to. A recommendation that follows a
// list of options picks one of them, so the list is left out.
func (s *State) endorse() {
	picked := false
	for i := range slices.Backward(s.Statements) {
		if st := &s.Statements[i]; s.inTurnBefore(st) && st.Closing {
			listed := st.Cues.Any(prose.Bullet) && st.Context.Any(prose.Proposes)
			st.Endorsed = st.Endorsed || !picked || !listed
			picked = picked || st.Cues.Any(prose.Proposes) && !st.Cues.Any(prose.Bullet)
		}
	}
}

// dropOptions retires the agent's own wording of the options, of which only the chosen one stands.
func (s *State) dropOptions(options []option, chosen string) {
	fromList := chosen != proposed && chosen != asked
	for i := range s.Statements {
		st := &s.Statements[i]
		if st.Voice != Said || !s.inTurnBefore(st) {
			continue
		}
		retired := func(o option) bool { return o.text == st.Text && (fromList || o.label == chosen) }
		if fromList && st.Cues.Any(prose.Proposes) || slices.ContainsFunc(options, retired) {
			st.seal(Replaced, s.Turn.Number)
		}
	}
}
