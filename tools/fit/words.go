package main

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"ckpt/internal/session/rank"
)

// parameter is a weight, and the sum of its squared gradients.
type parameter struct{ value, squares float32 }

// step is one of AdaGrad. It then moves the weight towards zero by shrink, which leaves few that are not.
func (p *parameter) step(gradient, rate, shrink float32) {
	const damping = 0.05
	p.squares += gradient * gradient
	rate /= float32(math.Sqrt(float64(p.squares) + damping))
	p.value -= rate * gradient
	p.value = max(p.value-rate*shrink, 0) + min(p.value+rate*shrink, 0)
}

// word is a feature while it is being fitted.
type word struct {
	feature uint32
	// sources and texts count where it occurs. frequent counts the sources in which it is in many texts.
	sources, texts, frequent int
	common                   bool
	heads                    [rank.Heads]parameter
}

// vocabulary returns the features that are no one owner's own. So the weights hold nothing particular to a session.
func vocabulary(sources []*source) map[uint32]*word {
	const manyInSession, manyMadeUp, manyOwners = 0.01, 0.025, 3
	words := map[uint32]*word{}
	for _, s := range sources {
		counts := map[uint32]int{}
		for _, f := range s.texts {
			for _, feature := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.Setting, f.Wording)))) {
				counts[feature]++
			}
		}
		for feature, count := range counts {
			if words[feature] == nil {
				words[feature] = &word{feature: feature}
			}
			w, share := words[feature], float64(count)/float64(len(s.texts))
			w.sources, w.texts, w.frequent = w.sources+1, w.texts+count, w.frequent+int(yes(share > manyInSession))
			if s.madeUp {
				w.sources, w.common = w.sources+1, w.common || share > manyMadeUp
			}
		}
	}
	for feature, w := range words {
		if w.common = w.common || w.frequent*manyOwners > len(sources); w.sources < 2 {
			delete(words, feature)
		}
	}
	return words
}

// fitWords fits the first stage: a logistic regression for each head.
func fitWords(sources []*source) []rank.Entry {
	words := vocabulary(sources)
	var examples [rank.Heads][]*example
	for _, s := range sources {
		for i := range s.examples {
			e := &s.examples[i]
			examples[e.head] = append(examples[e.head], e)
		}
	}
	for head := range rank.Heads {
		r, random := regression{words: words, epochs: 12, rate: 1.5}, rand.New(rand.NewPCG(1, 1))
		switch head {
		case rank.Need: // Its examples are many, and each says little.
			r.epochs, r.rate = 2, 0.3
		case rank.Rule: // A few sure words are right more often than many weak ones.
			r.shrink = 0.005
		}
		for range r.epochs {
			for _, i := range random.Perm(len(examples[head])) {
				r.learn(examples[head][i])
			}
		}
	}
	return strongest(words)
}

type regression struct {
	words        map[uint32]*word
	signs        [rank.Inputs]parameter
	epochs       int
	rate, shrink float32
	// active and inputs are scratch space.
	active []*parameter
	inputs []float32
}

func (r *regression) learn(e *example) {
	const decay = 0.0003
	r.active, r.inputs = r.active[:0], r.inputs[:0]
	use := func(features []uint32, input float32) {
		for _, feature := range features {
			if w := r.words[feature]; w != nil {
				r.active, r.inputs = append(r.active, &w.heads[e.head]), append(r.inputs, input)
			}
		}
	}
	use(e.Setting, 1)
	use(e.Wording, e.Share())
	for i, sign := range e.signs {
		r.active, r.inputs = append(r.active, &r.signs[e.signsFrom+i]), append(r.inputs, sign)
	}
	var odds float32
	for i, p := range r.active {
		odds += p.value * r.inputs[i]
	}
	miss := e.weight * (chance(odds) - e.target)
	for i, p := range r.active {
		p.step(miss*r.inputs[i]+decay*p.value, r.rate, r.shrink)
	}
}

func chance(odds float32) float32 { return 1 / (1 + float32(math.Exp(float64(-odds)))) }

// strongest returns the features that count most, and leaves the table empty enough to be quick.
func strongest(words map[uint32]*word) []rank.Entry {
	type candidate struct {
		rank.Entry
		strength float64
	}
	var all []candidate
	for _, w := range words {
		c := candidate{Entry: rank.Entry{Feature: w.feature, Common: w.common}}
		for head, p := range w.heads {
			c.Weights[head], c.strength = p.value, c.strength+float64(p.value*p.value)*math.Sqrt(float64(w.texts))
		}
		c.strength += float64(yes(w.common)) * math.MaxFloat32
		all = append(all, c)
	}
	slices.SortFunc(all, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.strength, a.strength), cmp.Compare(a.Feature, b.Feature))
	})
	entries := make([]rank.Entry, min(len(all), rank.Slots*2/3))
	for i := range entries {
		entries[i] = all[i].Entry
	}
	return entries
}
