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
			// Of two that differ in a detail, the later is the one that holds. What was said tells more than a checkpoint's quote of it.
			repeats := chosen[like].repeats + w.repeats + 1
			kept := chosen[like].anchor
			if kept.Kind == anchor.Kind && anchor.At.After(kept.At) && wordings[like].resembles(own) && f.weigh(w.terms) >= f.weigh(chosen[like].terms) ||
				kept.Kind == Checkpoint && anchor.ref == "" && f.weigh(w.terms) >= f.weigh(chosen[like].terms) {
				chosen[like] = w
			}
			chosen[like].repeats = repeats
			continue
		}
		chosen, wordings = append(chosen, w), append(wordings, own)
	}
	return f.laterFirst(chosen)[:min(len(chosen), f.Limit)]
}

// wording is the pairs of words that a window shows of its own message.
type wording map[uint64]bool

func wordingOf(w window) wording {
	pairs := wording{}
	var last uint64
	for _, s := range w.sentences {
		if s.of.message != w.anchor.message {
			continue
		}
		for _, run := range prose.Runs(s.text()) {
			if first := s.text()[run.Start]; '0' <= first && first <= '9' && s.of.Kind == Checkpoint {
				continue // Lines of checkpoints that differ only in a count say the same.
			}
			pairs[last*31+run.Hash], last = true, run.Hash
		}
	}
	return pairs
}

// resembles reports whether another has nearly all of this one.
func (w wording) resembles(other wording) bool {
	shared := 0
	for pair := range w {
		if other[pair] {
			shared++
		}
	}
	return len(w) > 0 && shared*4 >= len(w)*3
}
