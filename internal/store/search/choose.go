package search

import (
	"slices"

	"ckpt/internal/session/prose"
)

// choose takes windows in order, without those that say the same as one before.
func (f *finder) choose(windows []window) (chosen []window) {
	var wordings []wording
	for _, w := range windows {
		if len(chosen) == max(f.Limit, usualHits) { // A change of decision may rank below a small limit.
			break
		}
		anchor := w.anchor
		if anchor.ref != "" && slices.ContainsFunc(chosen, func(other window) bool { return other.anchor.ref == anchor.ref }) {
			continue
		}
		own := wordingOf(w)
		like := slices.IndexFunc(wordings, own.resembles)
		if like >= 0 && anchor.Kind != Note {
			// Of two that differ in a number, the later is the one that holds. What was said tells more than a checkpoint's quote of it.
			repeats := chosen[like].repeats + w.repeats + 1
			kept := chosen[like].anchor
			if f.weigh(w.terms) >= f.weigh(chosen[like].terms) &&
				(kept.Kind == anchor.Kind && anchor.At.After(kept.At) && wordings[like].resembles(own) || kept.Kind == Checkpoint && anchor.ref == "") {
				chosen[like] = w
			}
			chosen[like].repeats = repeats
			continue
		}
		chosen, wordings = append(chosen, w), append(wordings, own)
	}
	return f.laterFirst(chosen)[:min(len(chosen), f.Limit)]
}

// wording is what a window shows of its own message: the query's terms, and the pairs of words, whatever their numbers.
type wording struct {
	terms termSet
	pairs map[uint64]bool
}

func wordingOf(w window) wording {
	own := wording{pairs: map[uint64]bool{}}
	var last uint64
	for _, s := range w.sentences {
		if s.of.message != w.anchor.message {
			continue
		}
		own.terms |= s.terms
		for _, run := range prose.Runs(s.text()) {
			if first := s.text()[run.Start]; first < '0' || first > '9' {
				own.pairs[last*31+run.Hash], last = true, run.Hash
			}
		}
	}
	return own
}

// resembles reports whether another has all of this one's terms and nearly all of its words. In a sentence or two, one other name is too much.
func (w wording) resembles(other wording) bool {
	shared := 0
	for pair := range w.pairs {
		if other.pairs[pair] {
			shared++
		}
	}
	return w.terms&^other.terms == 0 && len(w.pairs) > 0 && shared*20 >= len(w.pairs)*19
}
