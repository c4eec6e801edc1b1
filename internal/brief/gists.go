package brief

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
)

// gists holds the section and the terms of each of some items.
type gists struct {
	sections []checkpoint.Section
	terms    prose.Index
}

func (g *gists) add(section checkpoint.Section, terms *prose.Terms) {
	g.sections = append(g.sections, section)
	g.terms.Add(terms)
}

// cover reports whether an item holds half of a sentence's terms. What was asked for, what is
// next and what was done share their words, yet each is news.
func (g *gists) cover(r *prose.Reading, section checkpoint.Section) bool {
	const fewTerms = 3
	past := func(s checkpoint.Section) bool { return s == checkpoint.Decisions || s == checkpoint.Done }
	for i := range g.terms.Sharing(&r.Terms, max((r.Size+1)/2, min(r.Size, fewTerms), 1)) {
		if other := g.sections[i]; other == section || past(other) && past(section) && r.Size > fewTerms {
			return true
		}
	}
	return false
}
