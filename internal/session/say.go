package session

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
)

const (
	// recentPrompts is how many prompts make up the current topic.
	recentPrompts = 3
	// nearStatements is how far back the agent's sentences are compared.
	nearStatements = 48
	// answerMark joins a question and its answer.
	answerMark = " → "
	// curtBytes is the length up to which a message cannot sum up a turn.
	curtBytes     = 60
	maxErrorBytes = 200
)

func (s *State) applyPrompt(e Event) {
	if !e.Queued || s.Turn.Number == 0 {
		s.startTurn()
	}
	s.Turn.Stage, s.Turn.Spoke, s.inAside = Running, 0, false
	sentences := prose.SplitPrompt(e.Text)
	shown := prose.Clip(prose.PastedError(e.Text), maxErrorBytes)
	if !e.Queued {
		sentences = s.react(sentences, shown)
	}
	s.say(sentences, Typed)
	if shown != "" {
		s.say(single(shown), Shown)
	}
	for i := range sentences {
		if len(s.recent) > 0 && i < longPrompt {
			s.recent[len(s.recent)-1].Merge(&sentences[i].Terms)
		}
	}
}

// applyAnswer keeps the question with the choice, which means little alone. Notes that the user added are their own words.
func (s *State) applyAnswer(e Event) {
	const questionBytes, choiceBytes = 140, 300
	choice, notes, _ := strings.Cut(strings.TrimSpace(e.Text), "\n")
	if choice = strings.TrimSuffix(choice, " (Recommended)"); choice == "" {
		return
	}
	if own := prose.SplitPrompt(choice); len(own) > 0 && own[0].Cues.Any(prose.Standing) {
		notes = e.Text
	}
	answer := prose.Shorten(choice, choiceBytes)
	if question := prose.Split(e.Subject); len(question) > 0 {
		asked := question[len(question)-1]
		for i := range question {
			if question[i].Cues.Any(prose.Question) {
				asked = question[i]
			}
		}
		answer = prose.Shorten(asked.Text, questionBytes) + answerMark + answer
	}
	s.say(single(answer), Answered)
	s.say(prose.SplitPrompt(notes), Typed)
}

func (s *State) applyRejection(e Event) {
	const subjectBytes = 120
	subject, _, _ := strings.Cut(e.Subject, "\n")
	s.Turn.step(strings.Clone(prose.Clip(subject, subjectBytes)), false)
	s.Turn.Declined = true
	s.say(prose.SplitPrompt(e.Text), Refused)
}

func (s *State) applyProse(message string) {
	s.Turn.Stage = Running // A background task can wake the agent without a prompt.
	sentences := prose.Split(message)
	s.say(sentences, Said)
	s.Turn.Spoke, s.Turn.Curt, s.Turn.lastProse = s.messages, len(message) <= curtBytes, digest(message)
	s.options = optionsIn(sentences)
}

func (s *State) applyPlan(plan string) {
	s.say(prose.Split(plan), Planned)
}

// single takes a text as one sentence, however many it has.
func single(text string) []prose.Sentence {
	return []prose.Sentence{{Text: text, Reading: prose.Read(text)}}
}

// say adds the sentences of one message to the pool.
func (s *State) say(sentences []prose.Sentence, voice Voice) {
	s.messages++
	earlier := len(s.Statements)
	for i := range sentences {
		sentence := &sentences[i]
		st := Statement{
			Text: sentence.Text, Reading: sentence.Reading, Context: sentence.Context, Follows: sentence.Follows, Voice: voice,
			Turn: s.Turn.Number, Message: s.messages, Index: i, Of: len(sentences), Edits: s.Progress.Edits,
			Layer: s.matcher.Layer(sentence.Text),
		}
		if len(s.kept.forgotten) > 0 && slices.Contains(s.kept.forgotten, digest(st.Text)) {
			continue
		}
		if st.Layer == checkpoint.Ephemeral || st.Layer == "" && !voice.ownWords() && !st.saysSomething() {
			continue
		}
		from := 0
		if !st.ByUser() { // The agent repeats and corrects itself only at short range.
			from = max(earlier-nearStatements, 0)
		}
		if voice == Planned || voice == Agreed {
			replaceCopies(&st, s.Statements[:earlier])
		}
		s.supersede(&st, s.Statements[from:earlier])
		st.Text = strings.Clone(st.Text)
		s.Statements = append(s.Statements, st)
	}
	s.prune()
}

// saysSomething rules out the agent's headings and exclamations.
func (st *Statement) saysSomething() bool {
	const step = prose.Intends | prose.Remains | prose.Question | prose.Decides
	const news = prose.Names | prose.Intends | prose.Finished | prose.Trouble
	const reportWords, clauseWords, clauseTerms = 3, 5, 3
	switch has := st.Cues.Any; {
	case has(prose.Heading):
		return st.IsPlanTitle()
	case st.Voice != Said && st.Voice != Planned:
		return true
	case st.IsEmpty(), prose.Dangles(st.Text), st.Lead.Any(prose.Chatter) && !has(news):
		return false
	case has(step), st.Lead.Any(prose.Finished) && st.Words >= reportWords:
		return true
	case has(prose.LeadIn), st.Follows: // It is read without its neighbour.
		return st.Words >= clauseWords && st.Size >= clauseTerms
	}
	return st.Size >= prose.SubjectTerms
}
