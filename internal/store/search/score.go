package search

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"ckpt/internal/shell/shellrun"
)

// sign is something about a sentence, and how much it adds to the log-odds that the sentence holds the answer.
// The weights are rounded from a regression on questions about real sessions; tools/searches measures a change to them.
type sign struct{ weight, value float64 }

func yes(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// score sets the odds of each sentence of a stretch.
func (f *finder) score(stretch []*sentence) {
	before, after := f.echoes(slices.All(stretch)), f.echoes(slices.Backward(stretch))
	var passage float64
	for i, s := range stretch {
		if i == 0 || s.of != stretch[i-1].of {
			passage = f.scorePassage(s.of)
		}
		s.odds = math.Exp(passage + f.scoreSentence(s, before[s], after[s]))
	}
}

// echoes weighs for each sentence the terms that it lacks, by how little text has passed since they were met. Steps count as short.
func (f *finder) echoes(sentences func(func(int, *sentence) bool)) map[*sentence]float64 {
	const half, newMessage, stepShare = 200, 40, 0.3
	echoes := map[*sentence]float64{}
	var metAt [64]float64
	var met termSet
	var last *message
	at := 0.0
	for _, s := range sentences {
		at, last = at+newMessage*yes(s.of.message != last), s.of.message
		sum := 0.0
		for set := met &^ s.terms; set != 0; set &= set - 1 {
			term := bits.TrailingZeros64(uint64(set))
			sum += f.weights[term] / (1 + (at-metAt[term])/half)
		}
		echoes[s] = sum
		at, met = at+float64(s.length)*(1-(1-stepShare)*yes(s.of.Kind == Command || s.of.Kind == Edit)), met|s.terms
		for set := s.terms; set != 0; set &= set - 1 {
			metAt[bits.TrailingZeros64(uint64(set))] = at
		}
	}
	return echoes
}

func sum(signs ...sign) (total float64) {
	for _, s := range signs {
		total += s.weight * s.value
	}
	return total
}

// scorePassage asks how much of the query the conversation around a passage has, and whether it is of the sort that is asked for.
func (f *finder) scorePassage(r *reading) float64 {
	wants, m, exchange := f.intent, r.message, f.postingsIn(spanAround(r.id, exchangeShift))
	byUser, length := r.Kind.Speaker() == "user", math.Log(float64(m.length)+20)
	request := 0.0
	if len(exchange) > 0 && exchange[0].opens() {
		request = f.weigh(exchange[0].terms)
	}
	return sum(
		sign{6.1, f.nearby(r.id, -1)},
		sign{3.4, f.nearby(r.id, 1)},
		sign{2, f.topic(exchange)},
		sign{1.4, request},
		sign{-3.6, f.weigh(m.terms)}, // The other signs count them too often.
		sign{-0.5, length},
		sign{2.5, yes(r.Kind == Note)}, // Someone chose to keep it. This weight was not fitted.
		sign{1, yes(byUser)},
		sign{2.2, yes(r.Kind == Command)},
		sign{-0.5, yes(r.Kind == Command) * length},
		sign{-3.3, yes(r.Kind == Command && shellrun.OnlyShows(m.first.Text))},
		sign{-2.6, yes(r.Kind == Output)},
		sign{-2.7, yes(r.Kind == Edit)},
		sign{4.3, yes(wants.user && byUser)},
		sign{1.8, yes(wants.reason && r.Kind == Prose)},
		sign{2.6, yes(wants.command && r.Kind == Command)},
		sign{3, yes(wants.file && r.Kind == Edit)}, // This weight was not fitted.
		sign{2.5, yes(wants.failure && r.Kind == Output)},
		sign{1.6, yes(wants.failure && r.Kind == Prose && m.before != nil && m.before.first.Kind == Output)},
	)
}

// scoreSentence asks how much of the query a sentence and the text on each side of it have, and whether it reads as an answer.
func (f *finder) scoreSentence(s *sentence, before, after float64) float64 {
	wants, text := f.intent, " "+strings.ToLower(strings.TrimSpace(s.text()))
	return sum(
		sign{7.7, f.weigh(s.terms)},
		sign{5.3, before},
		sign{3.2, after},
		sign{0.9, math.Log(float64(s.length) + 5)},
		sign{-0.2, math.Log1p(float64(s.offset) / 100)},
		sign{-2.1, yes(s.announces())},
		sign{-1.5, yes(strings.HasSuffix(text, "?"))},
		sign{0.9, yes(strings.Contains(text, "`"))},
		sign{0.7, yes(hasAny(text, " not ", "n't", " no ", " never", " only", " instead", " but "))}, // A finding or a choice sets one thing against another.
		sign{1.7, yes(wants.reason && explains(text))},
		sign{1.9, yes(wants.failure && hasAny(text, "error:", "error[", "error ", "exception", "fatal:", "fail:", "failed:"))},
		sign{2.3, yes(wants.number && strings.ContainsAny(text, "0123456789"))},
	)
}

func explains(lowered string) bool {
	return hasAny(lowered, "because", " cause", " since ", " reason", " why", " so the ", " so it ", " the issue", " the problem", " the fix", "fix:", "found it", " due to",
		"porque", "causa", "原因", "理由", "ので", "ため", "因為", "因为", "根因", "때문", "원인")
}

// announces reports whether the agent only says what it is about to do.
func (s *sentence) announces() bool {
	return s.of.Kind == Prose && hasAny(s.text(), "Let me ", "let me ", "Let's ", "Now let's ", "I'll ", "I’ll ", "I’m ", "Now I need to ")
}
