package search

import (
	"slices"
	"strings"
)

// stance is what a text does about the subject of a query.
type stance int

const (
	mentions stance = iota
	decides
	changes
	// reverses is a change that says that it is one.
	reverses
)

// laterFirst puts a hit that changes a decision before the hit that made it. No model is asked, so it goes
// by the wording of the sentences that match: both must be about the query, and the later one must decide too.
func (f *finder) laterFirst(hits []window) []window {
	if f.intent.failure {
		return hits
	}
	stances := make([]stance, len(hits))
	for i, w := range hits {
		stances[i] = f.stanceOf(w)
	}
	for later := 1; later < len(hits); later++ {
		for earlier := range later {
			if a, b := hits[earlier], hits[later]; f.overturns(b, stances[later], a, stances[earlier]) {
				s := stances[later]
				hits = slices.Insert(slices.Delete(hits, later, later+1), earlier, b)
				stances = slices.Insert(slices.Delete(stances, later, later+1), earlier, s)
				break
			}
		}
	}
	return hits
}

func (f *finder) overturns(later window, now stance, earlier window, then stance) bool {
	// Within an exchange, the agent mostly repeats what it was told.
	if now == mentions || then == mentions || !later.anchor.At.After(earlier.anchor.At) || later.anchor.id>>exchangeShift == earlier.anchor.id>>exchangeShift ||
		f.weigh(earlier.terms) < 0.6 {
		return false
	}
	// A change need not name what it replaces, so it may have fewer of the query's words. The agent
	// speaks of replacing and switching all day, so from it that takes more of them, or plainer words.
	needed := 0.95
	if now == reverses || now == changes && later.anchor.Kind != Prose {
		needed = 0.3
	} else if now == changes {
		needed = 0.6
	}
	return f.weigh(later.terms&earlier.terms) >= needed*f.weigh(earlier.terms)
}

// stanceOf reads the sentences that have most of a window's matches.
func (f *finder) stanceOf(w window) (found stance) {
	for _, s := range w.sentences {
		if kind := s.of.Kind; kind == Command || kind == Output || kind == Edit || kind == Summary || f.weigh(s.terms) < 0.6*f.weigh(w.terms) {
			continue
		}
		text := " " + strings.ToLower(s.text())
		switch {
		case strings.HasSuffix(text, "?"):
		case hasAny(text, " changed my mind", " change of plan", " after all", " on second thought", " scrap ", " we switched", " we are switching", " we're switching", " we no longer", " we now use", " now uses ", " now runs on", " switched from"):
			return reverses
		case hasAny(text, " switch to", " switch from", " switch the", " switched ", " switching to", " switching from", " instead", " no longer", " revert", " go back to", " now use", " replace",
			" moved to", " moving to", " actually,", " en vez de", " em vez de", " au lieu de", " stattdessen", " вместо", " переход", "に変更", "切り替え", "やめ", "改用", "改为", "改為", "改成", "换成", "대신", "변경"):
			found = changes
		case s.of.Kind != Prose && hasAny(text, " move ", " migrate ", " change ", " drop ", " stop using", " don't use", " rather than", " raise ", " increase ", " lower ", " reduce "):
			found = changes
		case s.of.ref != "" || hasAny(text, " decid", " decision", " go with", " going with", " let's ", " we'll ", " we will ", " use ", " chose", " settled on", " agreed", " keep ", " set ",
			" usar ", " utiliser", " verwende", " решил", " использу", "にする", "使う", "决定", "決定", "采用", "결정", "사용"):
			found = max(found, decides)
		}
	}
	return found
}
