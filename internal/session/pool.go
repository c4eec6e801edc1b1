package session

import (
	"cmp"
	"math"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/rank"
)

const (
	// PoolBytes of the conversation are kept, which fill a brief of 6,000 tokens. The pool is cut back to
	// that when it has grown by poolSlack, so that ranking is rare.
	PoolBytes, poolSlack = 27 << 10, 8 << 10
	// sentenceBytes is what a sentence takes of a brief beside its text.
	sentenceBytes = 6
	// maxLasting bounds the rules, decisions and critical sentences, which are outside the pool.
	maxLasting = 1000
)

const (
	// A score loses lengthCost times the logarithm of the text's length, and up to repeatCost if better sentences have its terms.
	lengthCost, repeatCost = 0.75, 4
	// lastingCost is the most that a rule or decision loses by its age, which in a long session passes any that was fitted on.
	lastingCost = 1
)

// Ranked is a sentence and its score: the logarithm of the chance that it is needed, less what its length costs.
type Ranked struct {
	Message  *Message
	Sentence *Sentence
	Score    float32
	// Summarised says that the last message is the client's summary, and has most of the sentence's terms.
	Summarised bool
}

// Ranking holds the scores of what was said and what was changed.
type Ranking struct {
	// Sentences is in the order of the conversation, and Files in that of State.Files.
	Sentences []Ranked
	Files     []float32
}

// Rank scores every sentence and file by how things stand now.
func (s *State) Rank() Ranking {
	v := s.survey()
	r := Ranking{Sentences: v.rankSentences(), Files: make([]float32, len(s.Files))}
	network := s.model.Files()
	for i := range s.Files {
		var hidden rank.Layer
		network.Add(&hidden, 0, v.fileSigns(i))
		r.Files[i] = rank.LogChance(network.Odds(&hidden))
	}
	return r
}

func (v *survey) rankSentences() []Ranked {
	const mostTerms = 0.75
	count := 0
	for i := range v.Messages {
		count += len(v.Messages[i].Sentences)
	}
	ranked, network := make([]Ranked, count), v.model.Sentences()
	var shared rank.Layer
	v.each(func(m *Message, i int, signs *Signs, first bool) {
		if first {
			shared, count = rank.Layer{}, count-len(m.Sentences)
			network.Add(&shared, 0, signs.Message[:])
		}
		hidden, s := shared, &m.Sentences[i]
		network.Add(&hidden, len(signs.Message), signs.Sentence[:])
		chance := rank.LogChance(network.Odds(&hidden))
		if s.Lasts() {
			chance = max(chance, rank.LogChance(max(s.lasting(), s.Odds(rank.Decision), likelyOdds))-lastingCost)
		}
		ranked[count+i] = Ranked{Message: m, Sentence: s, Score: chance - costOf(int(s.Size))}
		if v.summary == len(v.Messages) {
			ranked[count+i].Summarised = v.echoes[i].summary >= mostTerms || m.Kind == checkpoint.KindSummary
		}
	})
	discountRepeats(ranked)
	keepTogether(ranked)
	return ranked
}

// Cost is what a text's length takes off its score.
func Cost(text string) float32 { return costOf(len(text) / 4) }

func costOf(tokens int) float32 {
	const usualTokens, overhead = 20, 3
	return lengthCost * float32(math.Log(float64(tokens+overhead)/usualTokens))
}

// discountRepeats lowers each score by the share of the sentence's terms that better sentences have.
func discountRepeats(ranked []Ranked) {
	var told [1 << 16 / 64]uint64
	for _, r := range bestFirst(ranked) {
		terms, repeated := r.Sentence.Terms, 0
		for i := range terms.Len() {
			word, bit := &told[terms.At(i)/64], uint64(1)<<(terms.At(i)%64)
			if *word&bit != 0 {
				repeated++
			}
			*word |= bit
		}
		share := float32(repeated) / float32(terms.Len()+1)
		r.Score -= repeatCost * share * share
	}
}

// keepTogether gives the steps of a procedure the score of the words that lead into it. It keeps a ban for
// one phase under the next two prompts, one of which has mostly lifted it.
func keepTogether(ranked []Ranked) {
	const step = 0.01
	later, order := [2]float32{math.MaxFloat32, math.MaxFloat32}, 0
	for i := range slices.Backward(ranked) {
		r := &ranked[i]
		if s := r.Sentence; s.Own && s.Odds(rank.Rule) > likelyOdds && s.Odds(rank.Phase) > likelyOdds {
			own := one(r.Message.Order == order)
			r.Score = min(r.Score, later[own]-step, later[1]-step)
		}
		if r.Message.IsPrompt() && r.Message.Order != order {
			later, order = [2]float32{r.Score, later[0]}, r.Message.Order
		} else if r.Message.IsPrompt() {
			later[0] = max(later[0], r.Score)
		}
	}
	for i := range ranked {
		if r := &ranked[i]; r.Sentence.Lasts() && r.Sentence.Lead > 0 && r.Sentence.Lead <= i {
			if lead := &ranked[i-r.Sentence.Lead]; lead.Message == r.Message && lead.Sentence.Lasts() {
				r.Score = max(r.Score, lead.Score)
			}
		}
	}
}

// bestFirst orders sentences by score, and equals by the later first.
func bestFirst(ranked []Ranked) []*Ranked {
	order := make([]*Ranked, len(ranked))
	for i := range ranked {
		order[i] = &ranked[i]
	}
	slices.SortFunc(order, func(a, b *Ranked) int {
		if a.Score != b.Score {
			return cmp.Compare(b.Score, a.Score)
		}
		return cmp.Or(b.Message.Order-a.Message.Order, a.Sentence.Index-b.Sentence.Index)
	})
	return order
}

// prune keeps the state bounded once a message has been added, by dropping the sentences that score least.
func (s *State) prune(added *Message) {
	for i := range added.Sentences {
		s.grown += len(added.Sentences[i].Text) + sentenceBytes
	}
	if s.grown <= PoolBytes+poolSlack || s.keepsAll {
		return
	}
	const requestGain, ruleGain = 3, 100
	v := s.survey()
	ranked := v.rankSentences()
	for i := range ranked {
		r := &ranked[i]
		r.Score += requestGain*yes(slices.Contains(v.request, r.Message)) + ruleGain*yes(r.Sentence.Rule || r.Sentence.Layer == checkpoint.Critical)
	}
	lasting := 0
	s.grown = 0
	for _, r := range bestFirst(ranked) {
		switch size := len(r.Sentence.Text) + sentenceBytes; {
		case lasting < maxLasting && (r.Sentence.Lasts() || r.Sentence.Layer == checkpoint.Critical || r.Message.Kind == checkpoint.KindAnswer):
			lasting++
		case s.grown+size <= PoolBytes:
			s.grown += size
		default:
			r.Sentence.Text = ""
		}
	}
	s.dropSentences(func(sentence Sentence) bool { return sentence.Text == "" })
}

// dropSentences removes some sentences, and the messages that have no other.
func (s *State) dropSentences(drop func(Sentence) bool) {
	for i := range s.Messages {
		s.Messages[i].Sentences = slices.DeleteFunc(s.Messages[i].Sentences, drop)
	}
	s.Messages = slices.DeleteFunc(s.Messages, func(m Message) bool { return len(m.Sentences) == 0 })
}

// RankBy replaces the model that ships, so that others can be fitted and tried. With keepAll, no sentence is pruned.
func (s *State) RankBy(model rank.Model, keepAll bool) { s.model, s.keepsAll = model, keepAll }
