package search

import (
	"cmp"
	"math"
	"slices"

	"ckpt/internal/shell/shellrun"
)

const (
	// extraWindows is how many more candidates are read than hits are wanted, or than usualHits. Reading more finds no better ones.
	usualHits, extraWindows = 10, 12
	// maxLooks ends the search for different passages among candidates that are all alike.
	maxLooks = 100
	// passagesAhead is how many after a candidate may fill its window.
	passagesAhead = 7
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
		anchor := f.read[c.id]
		if anchor == nil {
			continue
		}
		if at, repeated := seen[anchor.Text]; repeated && anchor.Kind != Note {
			windows[at].repeats++
			continue
		}
		if w := f.bestWindow(around, anchor); w.terms != 0 {
			w.score = f.score(w, c)
			seen[anchor.Text], windows = len(windows), append(windows, w)
		}
	}
	slices.SortStableFunc(windows, func(a, b window) int { return cmp.Or(cmp.Compare(b.score, a.score), b.anchor.At.Compare(a.anchor.At)) })
	return windows, nil
}

// around returns the sentences that a window on a passage can show.
func (f *finder) around(id int64) ([]*sentence, error) {
	passages, err := f.passages(span{id - 1, id + passagesAhead}, -1)
	at := slices.IndexFunc(passages, func(p passage) bool { return p.id == id })
	if at < 0 {
		return nil, err
	}
	anchor := passages[at]
	if at > 0 && !anchor.continues && (anchor.Kind != Output || passages[0].continues) && (anchor.Kind != Prose || passages[0].Kind.Speaker() != "user") {
		passages = passages[1:] // Only a reply and an output need what came before.
	}
	var all []*sentence
	ahead := 0
	for i, p := range passages {
		if p.id > id && (p.ref != anchor.ref || p.Kind == Prompt && !p.continues || ahead >= room) {
			break
		}
		r := f.reading(p)
		r.goesOn = r.goesOn || i+1 < len(passages) && passages[i+1].continues
		if p.id > id && !r.follows(all[len(all)-1].of) && !f.worthShowing(r, all[len(all)-1].of) {
			continue
		}
		for j := range r.sentences {
			if all = append(all, &r.sentences[j]); p.id > id {
				ahead += r.sentences[j].length
			}
		}
	}
	return all, nil
}

// worthShowing leaves out the steps between two messages, unless they match or are what the query asks for.
func (f *finder) worthShowing(r, before *reading) bool {
	switch {
	case r.Kind == Command && f.intent.command && !r.continues && !r.goesOn && !shellrun.OnlyShows(r.Text),
		r.Kind == Output && (f.intent.failure || before.Kind == Command && before.id == r.id-1),
		r.Kind == Edit && f.intent.file:
		return true
	case r.Kind == Command || r.Kind == Output || r.Kind == Edit:
		return f.weigh(r.terms) > 0.2
	}
	return true
}

// bestWindow tries each run of sentences that fits and has a match in the anchor.
func (f *finder) bestWindow(all []*sentence, anchor *reading) window {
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
		best.core, best.sentences = all[bestFrom:bestTo], fill(all, bestFrom, bestTo, anchor)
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
