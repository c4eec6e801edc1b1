package session

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/prose"
	"ckpt/internal/session/rank"
)

const (
	// answerMark joins a question and its answer.
	answerMark = " → "
	// openingBytes is how much of a prompt shows whether it names its work.
	openingBytes = 300
)

func (s *State) applyPrompt(e Event) {
	queued := e.Queued && s.Turn.Number > 0
	stopped := s.Turn.Stage == Stopped || s.Turn.Stage == Running && s.Turn.Spoke == 0
	if !queued {
		s.startTurn()
	}
	s.Turn.Stage, s.Turn.Spoke, s.inAside = Running, 0, false
	kind := checkpoint.KindPrompt
	if e.Relayed {
		kind = checkpoint.KindRelayed
	}
	m := s.read(kind, prose.SplitPrompt(e.Text))
	m.Queued, m.AfterStop, m.Opening = queued, stopped, s.reading(m.OpeningText())
	s.add(m)
}

// applyAnswer keeps the question with the choice, which means little alone. A rule in the answer is kept by itself too.
func (s *State) applyAnswer(e Event) {
	const questionBytes, answerBytes = 160, 400
	answer := strings.Join(strings.Fields(e.Text), " ")
	if answer == "" {
		return
	}
	line := prose.Shorten(answer, answerBytes)
	if question := prose.Split(e.Subject); len(question) > 0 {
		asked := max(slices.IndexFunc(question, func(s prose.Sentence) bool { return s.Form.Any(prose.Question) }), 0)
		line = prose.Shorten(question[asked].Text, questionBytes) + answerMark + line
	}
	s.add(s.read(checkpoint.KindAnswer, []prose.Sentence{{Text: line}}))
	remark := s.read(checkpoint.KindRemark, prose.Split(e.Text))
	if len(answer) > answerBytes || slices.ContainsFunc(remark.Sentences, func(s Sentence) bool { return s.Rule }) {
		s.add(remark)
	}
}

func (s *State) applyRejection(e Event) {
	const subjectBytes = 120
	subject, _, _ := strings.Cut(e.Subject, "\n")
	s.Turn.step(strings.Clone(prose.Clip(subject, subjectBytes)), false)
	s.Turn.Declined = true
	s.say(checkpoint.KindRemark, e.Text)
}

func (s *State) applyProse(message string) {
	s.Turn.Stage = Running // A background task can wake the agent without a prompt.
	sentences := prose.Split(message)
	s.add(s.read(checkpoint.KindReply, sentences))
	s.Turn.Spoke, s.Turn.lastProse = s.messages, digest(message)
	s.Turn.WentOn = len(sentences) > 0 && sentences[len(sentences)-1].Form.Any(prose.LeadIn)
}

func (s *State) say(kind checkpoint.Kind, text string) { s.add(s.read(kind, prose.Split(text))) }

// read returns the message that these sentences make, without those that are never to be stored.
func (s *State) read(kind checkpoint.Kind, sentences []prose.Sentence) Message {
	m := Message{
		Kind: kind, Turn: s.Turn.Number, Edits: s.Progress.Edits, Commits: s.Progress.Commits, Steps: s.Turn.Edits + s.Turn.Commands,
		Length: len(sentences), Sentences: make([]Sentence, len(sentences)),
	}
	for i, sentence := range sentences {
		sentence.Text = strings.Clone(sentence.Text)
		m.Sentences[i] = Sentence{Sentence: sentence, Index: i, Layer: s.matcher.Layer(sentence.Text)}
		m.Sentences[i].Reading = s.reading(m.Text(i))
	}
	if kind.ByUser() && kind != checkpoint.KindAnswer {
		markPastes(m.Sentences)
	}
	if kind == checkpoint.KindPrompt || kind == checkpoint.KindRemark {
		markRules(m.Sentences)
	}
	m.Sentences = slices.DeleteFunc(m.Sentences, func(sentence Sentence) bool {
		return sentence.Layer == checkpoint.Ephemeral || sentence.Text == checkpoint.Gap
	})
	return m
}

func (s *State) add(m Message) {
	if len(m.Sentences) == 0 {
		return
	}
	s.messages++
	m.Order = s.messages
	if m.Kind == checkpoint.KindPrompt || m.Kind == checkpoint.KindRemark {
		s.lift(&m, s.Messages)
		s.revise(&m)
	}
	s.Messages = append(s.Messages, m)
	s.prune(&m)
}

func (s *State) reading(text rank.Text) rank.Reading {
	s.features.Set(text)
	return s.model.Read(&s.features)
}

// Text returns the i'th sentence as the model reads it.
func (m *Message) Text(i int) rank.Text {
	text := rank.Text{Sentence: m.Sentences[i].Sentence, Sentences: m.Length, ByUser: m.Kind.ByUser()}
	if lead := m.LeadOf(i); lead >= 0 {
		text.Heading = m.Sentences[lead].Text
	}
	return text
}

// OpeningText returns the start of a prompt as the model reads it.
func (m *Message) OpeningText() rank.Text {
	var opening strings.Builder
	for i := 0; i < len(m.Sentences) && opening.Len() < openingBytes; i++ {
		opening.WriteString(m.Sentences[i].Text + " ")
	}
	return rank.Text{Sentence: prose.Sentence{Text: strings.TrimSpace(opening.String())}, Sentences: m.Length, ByUser: true}
}
