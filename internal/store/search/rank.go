package search

import (
	"cmp"
	"math"
	"slices"
)

const (
	// extraWindows is how many more candidates are read than hits are wanted, or than usualHits. Reading more finds no better ones.
	usualHits, extraWindows = 10, 12
	// maxLooks ends the search for different passages among candidates that are all alike.
	maxLooks = 100
)

// windows reads the best candidates and returns the best window around each, the best first.
func (f *finder) windows(candidates []candidate) ([]window, error) {
	var windows []window
	seen := map[string]int{}
	for _, c := range candidates {
		if len(windows) == max(f.Limit, usualHits)+extraWindows {
			break
		}
		around, err := f.around(c.id)
		if err != nil {
			return nil, err
		}
		anchor := around.anchor
		if anchor == nil {
			continue
		}
		if at, repeated := seen[anchor.Text]; repeated && anchor.Kind != Note {
			windows[at].repeats++
			continue
		}
		if w := f.bestWindow(around); w.terms != 0 {
			w.score = f.score(w, c)
			seen[anchor.Text], windows = len(windows), append(windows, w)
		}
	}
	slices.SortStableFunc(windows, func(a, b window) int { return cmp.Or(cmp.Compare(b.score, a.score), b.anchor.At.Compare(a.anchor.At)) })
	return windows, nil
}

// bestWindow tries each run of sentences that fits and has a match in the anchor.
func (f *finder) bestWindow(around surroundings) window {
	all, anchor := around.sentences, around.anchor
	best := window{anchor: anchor}
	bestFrom, bestTo, most := 0, 0, math.Inf(-1)
	for from, first := range all {
		if first.terms == 0 || first.of.id > anchor.id {
			continue
		}
		var t tally
		anchored, length := false, 0
		for to := from; to < len(all); to++ {
			if length += cost(all, from, to, anchor); length > room {
				break
			}
			if all[to].terms == 0 {
				continue
			}
			t.add(all[to], f.weigh(all[to].terms))
			anchored = anchored || all[to].of == anchor
			if score := f.weighTally(t) - 0.02*float64(length)/room; anchored && score > most {
				best.tally, bestFrom, bestTo, most = t, from, to+1, score
			}
		}
	}
	if best.terms != 0 {
		best.core, best.sentences = all[bestFrom:bestTo], around.fill(bestFrom, bestTo)
	}
	return best
}

// tally adds up the matches of a run of sentences.
type tally struct {
	// terms are those that it has, again those in more than one sentence, and phrases those beside their neighbour in the query.
	terms, again, phrases termSet
	// densest is the weight of the terms in its best sentence.
	densest float64
}

func (t *tally) add(s *sentence, weight float64) {
	t.again |= t.terms & s.terms
	t.terms |= s.terms
	t.phrases |= s.phrases
	t.densest = max(t.densest, weight)
}

func (f *finder) weighTally(t tally) float64 {
	return f.weigh(t.terms) + 0.15*f.weigh(t.again) + 0.15*f.weigh(t.phrases) + 0.4*t.densest
}
