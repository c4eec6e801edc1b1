package main

import (
	"maps"
	"slices"

	"ckpt/internal/session"
	"ckpt/internal/session/rank"
)

const (
	// folds is the number of groups that the owners are dealt into.
	folds                      = 5
	sentenceEpochs, fileEpochs = 8, 60
)

// fitter fits the two stages. The networks learn from readings of sessions whose owners the first stage has not
// seen, as it will not have in use.
type fitter struct {
	madeUp []*source
	owners map[string]*source
	// foldOf gives each owner's fold. The rest is by fold: the words fitted without it, and its observations.
	foldOf           map[string]int
	words            [folds][]rank.Entry
	sentences, files [folds][]observation
}

// personOf joins the two names under which one person published.
func personOf(owner string) string {
	if owner == "jeevanpillay" {
		return "lightfastai"
	}
	return owner
}

func newFitter(samples []*sample, madeUp []*source) *fitter {
	f := &fitter{madeUp: madeUp, owners: map[string]*source{}, foldOf: map[string]int{}}
	for _, s := range samples {
		owner := personOf(s.Owner)
		if f.owners[owner] == nil {
			f.owners[owner], f.foldOf[owner] = &source{name: owner, texts: map[rank.Text]*rank.Features{}}, len(f.owners)%folds
		}
		f.owners[owner].addSample(s)
	}
	_ = inParallel(folds, func(fold int) error { // Nothing in it fails.
		f.words[fold] = fitWords(f.sourcesWithout(fold))
		reader := rank.Build(f.words[fold], &rank.Network{}, &rank.Network{})
		for _, s := range samples {
			if f.foldOf[personOf(s.Owner)] == fold {
				s.atCuts(reader, true, func(c *cut, state *session.State) { f.observe(fold, c, state) })
			}
		}
		return nil
	})
	return f
}

func (f *fitter) sourcesWithout(fold int) []*source {
	sources := slices.Clone(f.madeUp)
	for _, owner := range slices.Sorted(maps.Keys(f.owners)) {
		if f.foldOf[owner] != fold {
			sources = append(sources, f.owners[owner])
		}
	}
	return sources
}

func (f *fitter) observe(fold int, c *cut, state *session.State) {
	needs := needsAt(c, state)
	state.EachSentence(func(m *session.Message, i int, signs *session.Signs) {
		f.sentences[fold] = append(f.sentences[fold], observation{slices.Concat(signs.Message[:], signs.Sentence[:]), needs[&m.Sentences[i]]})
	})
	state.EachFile(func(file *session.File, signs []float32) {
		f.files[fold] = append(f.files[fold], observation{signs, fileNeed(c, file)})
	})
}

// model returns the model that is fitted without one fold, or on all if there is no such fold.
func (f *fitter) model(without int) rank.Model {
	var words []rank.Entry
	var sentences, files []observation
	for fold := range folds {
		if fold == without {
			words = f.words[fold]
		} else {
			sentences, files = append(sentences, f.sentences[fold]...), append(files, f.files[fold]...)
		}
	}
	if words == nil {
		words = fitWords(f.sourcesWithout(without))
	}
	return rank.Build(words, fitNetwork(sentences, sentenceEpochs), fitNetwork(files, fileEpochs))
}

// heldOut returns a function that gives, for a session, a model that was fitted without its owner.
func (f *fitter) heldOut() func(*sample) rank.Model {
	var models [folds]rank.Model
	_ = inParallel(folds, func(fold int) error { // Nothing in it fails.
		models[fold] = f.model(fold)
		return nil
	})
	return func(s *sample) rank.Model { return models[f.foldOf[personOf(s.Owner)]] }
}
