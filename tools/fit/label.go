package main

import (
	_ "embed" // For go:embed.
	"regexp"
	"slices"
	"strings"
	"sync"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
)

// How much each kind of label counts. A wrong line costs a reader more than a useless one.
// Most sentences were never judged, and most of those are noise.
const (
	factWeight     = 2.0
	usefulWeight   = 1.0
	noiseWeight    = 2.0
	wrongWeight    = 8.0
	unjudgedWeight = 0.3
)

var word = regexp.MustCompile(`\p{Han}|\w+`)

//go:embed verdicts.txt
var verdictList string

// ownVerdicts maps the id of a line that resembles no judged excerpt to its verdict.
var ownVerdicts = sync.OnceValue(func() map[string]string {
	verdicts := map[string]string{}
	for line := range strings.Lines(verdictList) {
		if fields := strings.Fields(line); len(fields) > 0 && fields[0] != "#" {
			for _, id := range fields[1:] {
				verdicts["l-"+id] = fields[0]
			}
		}
	}
	return verdicts
})

// example is one statement's signs, and the evidence for and against showing it.
type example struct {
	signs     session.Signs
	byUser    bool
	good, bad float64
}

// examples labels every statement that could be shown. A fact's weight is shared among the statements that hold it.
func (s *sample) examples(state *session.State) []example {
	candidates := state.Candidates()
	all := make([]example, len(candidates))
	for i, c := range candidates {
		e := example{signs: c.Signs, byUser: c.Voice.UserSide()}
		switch s.verdictOn(c.Text) {
		case unjudged:
			e.bad = unjudgedWeight
		case noise:
			e.bad = noiseWeight
		case wrong:
			e.bad = wrongWeight
		default:
			e.good = usefulWeight
		}
		if c.Section != checkpoint.Done && slices.ContainsFunc(s.Stale, func(f fact) bool { return f.in(c.Text) }) {
			e.bad += wrongWeight
		}
		all[i] = e
	}
	for _, f := range s.Facts {
		var holders []int
		for i, c := range candidates {
			if f.Kind != "file" && f.in(c.Text) {
				holders = append(holders, i)
			}
		}
		for _, i := range holders {
			all[i].good += factWeight / float64(len(holders))
		}
	}
	return all
}

// verdictOn returns the verdict on the excerpt that shares most words with text, if over half are
// shared, and else the one in verdicts.txt.
func (s *sample) verdictOn(text string) string {
	if known, ok := s.judged[text]; ok {
		return known
	}
	words := wordsOf(text)
	best, closest := ownVerdicts()[checkpoint.LineID(text)], 0.5
	for _, v := range s.verdicts {
		shared := 0
		for _, w := range words {
			if _, found := slices.BinarySearch(v.words, w); found {
				shared++
			}
		}
		if dice := 2 * float64(shared) / float64(max(len(words)+len(v.words), 1)); dice > closest {
			best, closest = v.Verdict, dice
		}
	}
	s.judged[text] = best
	return best
}

// wordsOf returns a text's distinct words, sorted.
func wordsOf(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(word.FindAllString(strings.ToLower(text), -1))))
}
