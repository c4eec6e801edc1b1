package search

import (
	"cmp"
	"slices"
)

// maxLooks ends the search for different passages among candidates that are all alike.
const maxLooks = 150

// windows reads the best candidates and returns the best window around each, the best first.
func (f *finder) windows(candidates []candidate) ([]window, error) {
	var windows []window
	seen := map[string]int{}
	for _, c := range candidates {
		if len(windows) == f.Limit+int(P.reads) {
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
		if at, repeated := seen[anchor.Text]; repeated && anchor.Kind != Note && P.skipSame > 0 {
			windows[at].repeats++
			continue
		}
		if w := f.bestWindow(around, anchor, c); w.score > 0 {
			seen[anchor.Text], windows = len(windows), append(windows, w)
		}
	}
	slices.SortStableFunc(windows, func(a, b window) int { return cmp.Or(cmp.Compare(b.score, a.score), b.lead().At.Compare(a.lead().At)) })
	return windows, nil
}

// around returns the sentences that a window on a passage can show.
func (f *finder) around(id int64) ([]*sentence, error) {
	passages, err := f.passages(span{id - 1, id + int64(P.ahead)}, -1)
	at := slices.IndexFunc(passages, func(p passage) bool { return p.id == id })
	if at < 0 {
		return nil, err
	}
	var all []*sentence
	ahead := 0
	for i, p := range passages {
		if p.ref != passages[at].ref || i > at && (p.Kind == Prompt && !p.continues || ahead >= room) || i < at && p.Kind == Prompt && passages[at].Kind == Prompt && !passages[at].continues {
			if i > at {
				break
			}
			continue
		}
		r := f.reading(p)
		r.goesOn = r.goesOn || i+1 < len(passages) && passages[i+1].continues
		// The steps between two messages are shown only where they match.
		step := p.Kind == Command || p.Kind == Edit || p.Kind == Output && passages[at].Kind != Command
		if i > at && step && !(p.continues && p.Kind == passages[at].Kind) && !slices.ContainsFunc(r.sentences, func(s sentence) bool { return s.terms != 0 }) {
			continue
		}
		for j := range r.sentences {
			if all = append(all, &r.sentences[j]); i > at {
				ahead += r.sentences[j].length
			}
		}
	}
	return all, nil
}

// bestWindow tries each run of sentences that fits and has a match in the anchor.
func (f *finder) bestWindow(all []*sentence, anchor *reading, c candidate) (best window) {
	var bestFrom, bestTo int
	for from, first := range all {
		if first.terms == 0 || first.of.id > anchor.id {
			continue
		}
		var t tally
		anchored, length := false, first.length
		for to := from; to < len(all); to++ {
			if to > from {
				length += cost(all, to)
			}
			if length > room {
				break
			}
			if all[to].terms == 0 {
				continue
			}
			t.add(f, all[to])
			if anchored = anchored || all[to].of == anchor; !anchored {
				continue
			}
			if score := t.score(f, c) - P.lengthCost*float64(length)/room; score > best.score {
				best, bestFrom, bestTo = window{score: score, terms: t.terms}, from, to+1
			}
		}
	}
	if best.score > 0 {
		best.core, best.sentences = all[bestFrom:bestTo], fill(all, bestFrom, bestTo)
		best.score *= f.prior(anchor)
	}
	return best
}

// tally adds up the matches of a run of sentences.
type tally struct {
	terms, again, phrases termSet
	// densest is the weight of the terms in its best sentence.
	densest float64
}

func (t *tally) add(f *finder, s *sentence) {
	t.again |= t.terms & s.terms
	t.terms |= s.terms
	t.phrases |= s.phrases
	t.densest = max(t.densest, f.weigh(s.terms))
}

func (t *tally) score(f *finder, c candidate) float64 {
	return f.weigh(t.terms) + P.again*f.weigh(t.again) + P.phrase*f.weigh(t.phrases) + P.densest*t.densest +
		P.exchange2*f.weigh(c.exchange|t.terms) + P.topic2*c.topic
}

// prior says how likely a passage of some kind is to be what is sought.
func (f *finder) prior(r *reading) float64 {
	prior := 1.0
	switch r.Kind {
	case Note:
		return 1.5
	case Prompt, Answer:
		prior = P.prompt
		if r.continues {
			prior = P.longPrompt
		}
	case Summary:
		prior = P.summary
	case Command:
		prior = P.command
		if r.continues {
			prior = P.longCommand
		}
	case Output:
		prior = P.output
	case Edit:
		prior = P.edit
	case Checkpoint:
		prior = P.checkpoint
	}
	return prior * f.intent.favour(r)
}
