package session

import (
	"math"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/prose"
	"ckpt/internal/session/rank"
)

// Signs are the inputs of the model's network: the facts about a message, then those about one of its
// sentences. A change to any of them needs a new fit.
type Signs struct {
	Message  [38]float32
	Sentence [rank.Inputs - 38]float32
}

// FormSigns is how many of Signs.Sentence owe nothing to the model's first stage.
const FormSigns = 18

// use tells where a term occurs in the conversation. Places count the kept messages from 1.
type use struct {
	first, last, messages uint16
	in                    uint8
}

// The places that a term can be in.
const (
	inUserText = 1 << iota
	inAgentText
	inRequest
	inFileName
	inSummary
)

// survey is what the signs need to know of the whole conversation.
type survey struct {
	*State
	uses    [1 << 12]use
	request []*Message
	// summary is the place of the client's latest summary, if there is one.
	summary int
	// echoes holds those of the message in hand.
	echoes []echo
}

func (s *State) survey() *survey {
	v := &survey{State: s, request: s.Request()}
	for i := range s.Messages {
		if s.Messages[i].Kind == checkpoint.KindSummary {
			v.summary = i + 1
		}
	}
	for i := range s.Messages {
		m, in := &s.Messages[i], uint8(inAgentText)
		switch {
		case slices.Contains(v.request, m):
			in = inUserText | inRequest
		case m.Kind.ByUser():
			in = inUserText
		case i+1 == v.summary:
			in |= inSummary
		}
		for j := range m.Sentences {
			v.note(m.Sentences[j].Terms, uint16(i+1), in)
		}
	}
	for i := range s.Files {
		for j := range s.Files[i].Terms.Len() {
			v.use(s.Files[i].Terms, j).in |= inFileName
		}
	}
	return v
}

func (v *survey) use(terms rank.Terms, i int) *use { return &v.uses[int(terms.At(i))%len(v.uses)] }

func (v *survey) note(terms rank.Terms, place uint16, in uint8) {
	for i := range terms.Len() {
		u := v.use(terms, i)
		if u.in |= in; u.last != place {
			u.last, u.messages = place, u.messages+1
		}
		if u.first == 0 {
			u.first = place
		}
	}
}

// echo holds the shares of a text's terms that occur in other places, and the means of some counts.
type echo struct {
	fresh, only, later, lately, lastly, user, agent, request, file, summary float32
	messages, distance, turns                                               float32
}

func (v *survey) echo(terms rank.Terms, place int) echo {
	const fewMessages = 4
	var fresh, only, later, lately, lastly, user, agent, request, file, summary int
	var messages, distance, turns float32
	for i := range terms.Len() {
		u := v.use(terms, i)
		first, last := int(u.first), int(u.last)
		fresh, only, later = fresh+one(first == place), only+one(u.messages == 1), later+one(last > place)
		lately, lastly = lately+one(last > max(place, len(v.Messages)-fewMessages)), lastly+one(last == place)*one(first < place)
		user, agent, request = user+one(u.in&inUserText != 0), agent+one(u.in&inAgentText != 0), request+one(u.in&inRequest != 0)
		file, summary = file+one(u.in&inFileName != 0), summary+one(u.in&inSummary != 0)
		messages, distance = messages+scale(int(u.messages)), distance+scale(len(v.Messages)-last)
		if first > 0 {
			turns += scale(v.Messages[last-1].Turn - v.Messages[first-1].Turn)
		}
	}
	each := 1 / float32(max(terms.Len(), 1))
	share := func(count int) float32 { return each * float32(count) }
	return echo{
		share(fresh), share(only), share(later), share(lately), share(lastly), share(user), share(agent), share(request), share(file), share(summary),
		each * messages, each * distance, each * turns,
	}
}

// each yields the signs of every sentence, the latest message first. first says that Signs.Message has changed.
func (v *survey) each(yield func(m *Message, sentence int, signs *Signs, first bool)) {
	var signs Signs
	sameSide, sentences, named, closings, answered := [2]int{}, 0, 0, 0, float32(0)
	for i := range slices.Backward(v.Messages) {
		m := &v.Messages[i]
		side, since := one(m.Kind.ByUser()), v.messages-m.Order
		wording, topical := v.gist(m, i+1)
		signs.Message = [...]float32{
			1, float32(side), yes(m.Kind == checkpoint.KindAnswer), yes(m.Kind == checkpoint.KindRemark || m.Queued),
			yes(m.Kind == checkpoint.KindPlan), yes(m.Kind == checkpoint.KindSummary), yes(i+1 < v.summary),
			// Its age.
			scale(v.Turn.Number - m.Turn), yes(m.Turn == v.Turn.Number), scale(since), yes(since == 0), near(since),
			scale(sameSide[side]), scale(sentences), scale(named), yes(named == 0),
			scale(v.Progress.Edits - m.Edits), yes(v.Progress.Edits == m.Edits), scale(v.Progress.Commits - m.Commits),
			// Its part in the work.
			yes(m.Closing), yes(m.Worked), yes(m.Closing) * answered, scale(m.Length), scale(m.Turn - 1), yes(m.Turn <= 1),
			yes(slices.Contains(v.request, m)), odds(&m.Opening, rank.Request),
			yes(m.AfterStop), scale(m.Steps), yes(i > 0 && v.Messages[i-1].Kind.ByUser()), near(sameSide[side]), yes(m.Closing) * near(closings),
			float32(m.Order) / float32(v.messages), wording, topical,
			// The session.
			yes(v.Turn.Stage == Finished), scale(v.messages), scale(v.Turn.Edits),
		}
		for j := range m.Sentences {
			v.sentenceSigns(&signs, m, j)
			yield(m, j, &signs, j == 0)
		}
		sameSide[side]++
		sentences, closings = sentences+m.Length, closings+one(m.Closing)
		if m.IsPrompt() {
			named, answered = named+one(m.NamesWork()), odds(&m.Opening, rank.Request)
		}
	}
}

// gist finds the echo of each of a message's sentences. It returns how telling its words are, and how much of it is on the latest subject.
func (v *survey) gist(m *Message, place int) (wording, topical float32) {
	v.echoes = v.echoes[:0]
	for i := range m.Sentences {
		v.echoes = append(v.echoes, v.echo(m.Sentences[i].Terms, place))
		wording, topical = wording+odds(&m.Sentences[i].Reading, rank.Need), topical+v.echoes[i].lately+v.echoes[i].request
	}
	return wording / float32(len(m.Sentences)), topical / float32(len(m.Sentences))
}

func (v *survey) sentenceSigns(signs *Signs, m *Message, i int) {
	const usualBytes = 10
	s := &m.Sentences[i]
	e, has := &v.echoes[i], func(form prose.Form) float32 { return yes(s.Form.Any(form)) }
	lead := float32(0)
	if at := m.LeadOf(i); at >= 0 {
		lead = odds(&m.Sentences[at].Reading, rank.Need)
	}
	otherSide := e.user
	if m.Kind.ByUser() {
		otherSide = e.agent
	}
	signs.Sentence = [...]float32{
		// Its form and place.
		yes(s.Pasted), has(prose.Machine), has(prose.Row), has(prose.Heading), has(prose.Listed), has(prose.Nested),
		has(prose.LeadIn), has(prose.Question), has(prose.Strong), has(prose.Code), has(prose.Follows), has(prose.Opens),
		scale(len(s.Text) / usualBytes), scale(s.Terms.Len()), scale(s.Index), near(s.Index), near(m.Length - 1 - s.Index), scale(s.Lead),
		// Its wording.
		odds(&s.Reading, rank.Need), odds(&s.Reading, rank.Decision), yes(s.Own) * odds(&s.Reading, rank.Rule), yes(s.Own),
		odds(&s.Reading, rank.Reversal), odds(&s.Reading, rank.Request),
		// Where else its terms are.
		e.fresh, e.later, e.lately, otherSide, e.request, e.file, e.summary, e.messages, e.fresh * e.later, e.fresh * e.lately,
		e.only, e.distance, e.turns, e.lastly, scale(int(s.Size)), scale(int(s.Figures)), lead,
	}
}

// fileSigns are the inputs of the network that ranks files.
func (v *survey) fileSigns(i int) []float32 {
	f := &v.Files[i]
	e, later := v.echo(f.Terms, 0), len(v.Files)-1-i
	committed := len(v.Git.Commits) > 0 && v.Git.Commits[len(v.Git.Commits)-1].Edits >= f.LastEdit
	return []float32{
		1, scale(later), near(later), scale(f.Changes), scale(v.Progress.Edits - f.LastEdit), scale(len(v.Files)),
		float32(f.Changes) / float32(max(v.Progress.Edits, 1)), scale(v.Turn.Number - f.LastTurn), yes(f.LastTurn == v.Turn.Number),
		scale(f.LastTurn - f.FirstTurn), yes(f.Deleted), yes(committed), yes(v.Turn.Stage == Finished),
		odds(&f.Reading, rank.Need), e.lately, e.request, e.user, e.agent, e.messages,
	}
}

// EachSentence and EachFile yield the model's inputs, for fitting it.
func (s *State) EachSentence(yield func(m *Message, sentence int, signs *Signs)) {
	s.survey().each(func(m *Message, sentence int, signs *Signs, _ bool) { yield(m, sentence, signs) })
}

// EachFile is described at EachSentence.
func (s *State) EachFile(yield func(f *File, signs []float32)) {
	v := s.survey()
	for i := range s.Files {
		yield(&s.Files[i], v.fileSigns(i))
	}
}

func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func yes(holds bool) float32 { return float32(one(holds)) }

// scale grows as the logarithm of a count, which a float's bits give cheaply. It stops where the sessions that were fitted on do.
func scale(count int) float32 {
	const most, bitsOfOne, unit = 500, 127 << 23, 4 << 23
	return float32(int32(math.Float32bits(float32(min(max(count, 0), most)+1))-bitsOfOne)) * (1.0 / unit)
}

func near(distance int) float32 { return 1 / float32(max(distance, 0)+1) }

func odds(r *rank.Reading, head rank.Head) float32 { return r.Odds(head) / 4 }
