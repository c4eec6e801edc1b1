package terms

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxTerms is how many different terms of a query count.
const maxTerms = 64

// The shares of the terms that count less than a word.
const (
	// plainShare is that of a word which any text may have, and partShare that of a part of a name.
	plainShare, partShare = 0.55, 0.7
	// joinedShare is that of two parts of a name together, and spacedShare that of two words which may have been written so.
	joinedShare, spacedShare = 0.5, 0.25
)

// Term is one thing that a query looks for.
type Term struct {
	// Forms are its terms in the index: the base first, and then those of other languages.
	Forms []string
	// Share is how much it counts, from 0 to 1. Terms that overlap in the query count less.
	Share float64
	// Place counts the words of the query. It is negative for a term that joins several.
	Place int
	// Start, if set, is how the terms begin that stand in for a word which is nowhere.
	Start string

	written string
	typed   bool
}

// Widen makes a term stand for the longer words that begin with it, and reports whether it is long enough for that.
func (t *Term) Widen() bool {
	const shortest = 4
	// The English stemmer turns a last y into i.
	if start := strings.TrimSuffix(t.Forms[0], "i"); t.typed && utf8.RuneCountInString(t.written) >= shortest && len(start) >= shortest-1 {
		t.Start = start
	}
	return t.Start != ""
}

// addOtherWords lets the words that mean the same stand for a term, and reports whether there are any.
func (t *Term) addOtherWords() bool {
	for _, other := range otherWords(t.written) {
		if form := base(other); !slices.Contains(t.Forms, form) {
			t.Forms = append(t.Forms, form)
		}
	}
	return len(t.Forms) > 1
}

// Parse returns the terms of a query, in which no character has a meaning of its own. Each word is
// stemmed in all the languages of the texts that are searched.
func Parse(query string, in Languages) []Term {
	p := parser{query: query, in: in, common: commonEnglish + commonRussian + languages[Detect(query, English)].common, last: word{start: -1}}
	all := slices.Collect(words(query))
	for i, w := range all {
		switch w.shape {
		case single:
			p.single(w)
		case joined:
			p.add(lowered(query[w.start:w.end]), joinedShare, -1)
		case pair:
			p.place++
			p.add(lowered(query[w.start:w.end]), pairShare(query[w.start:w.end]), p.place)
		case character:
			// Beside others, a character is found through its pairs.
			if !slices.ContainsFunc(all[i+1:min(len(all), i+3)], func(next word) bool { return next.shape == pair && next.start <= w.start }) {
				p.place++
				p.add(lowered(query[w.start:w.end]), pairShare(query[w.start:w.end]), p.place)
			}
		}
	}
	return p.terms
}

type parser struct {
	query, common string
	in            Languages
	terms         []Term
	place         int
	// last is the latest word that gave a term.
	last word
}

func (p *parser) single(w word) {
	lower := lowered(p.query[w.start:w.end])
	if listed(p.common, lower) {
		return
	}
	share, inName := 1.0, p.joinedAt(w.start, -1) || p.joinedAt(w.end, 1)
	if inName {
		share = partShare
	}
	if listed(plainEnglish, base(lower)) && !inName {
		share = plainShare
	}
	p.place++
	if term := p.add(lower, share, p.place); term != nil {
		term.typed = true
		term.addOtherWords()
		for l := range Language(len(languages)) {
			if p.in.has(l) && l.term(lower) != "" {
				term.Forms = append(term.Forms, l.term(lower))
			}
		}
	}
	// What is typed as "retry policy" may have been written as retryPolicy.
	if p.last.start >= 0 && p.query[p.last.end:w.start] == " " {
		if term := p.add(lowered(p.query[p.last.start:w.end]), spacedShare, -1); term != nil && term.addOtherWords() {
			term.Share = 1
		}
	}
	p.last = w
}

// joinedAt reports whether another part of a name lies beyond a word's edge, in a direction.
func (p *parser) joinedAt(edge, direction int) bool {
	at := edge + min(direction, 0)
	if at >= 0 && at < len(p.query) && joins(p.query[at:at+1]) {
		at += direction
	}
	return at >= 0 && at < len(p.query) && p.query[at] < utf8.RuneSelf && isLetter(rune(p.query[at]))
}

// plainPairs frame a question in Chinese, Japanese or Korean.
const plainPairs = " 的 了 是 在 何 私 什么 什麼 怎么 怎麼 如何 哪个 哪個 哪里 哪裡 我们 我們 是否 这个 這個 那个 那個 多少 时候 時候 最后 最後 어떻 떻게 어떤 어디 무엇 무슨 뭐라 뭐였 대해 내가 우리 했지 였지 었지 았지 "

// pairShare counts those for little, and Japanese endings and particles, which are written in hiragana.
// A word in katakana has several times as many pairs as one in other characters, so each counts less.
func pairShare(pair string) float64 {
	share := 0.7
	if listed(plainPairs, pair) {
		return share / 4
	}
	for _, r := range norm.NFKC.String(pair) {
		if 0x3041 <= r && r <= 0x3096 {
			share /= 2
		} else if 0x30a1 <= r && r <= 0x30fc {
			share *= 0.7
		}
	}
	return share
}

// add returns the new term, or nil if there is none.
func (p *parser) add(lower string, share float64, place int) *Term {
	if lower == "" || len(p.terms) == maxTerms {
		return nil
	}
	form := base(lower)
	if form == "" || slices.ContainsFunc(p.terms, func(t Term) bool { return t.Forms[0] == form }) {
		return nil
	}
	p.terms = append(p.terms, Term{Forms: []string{form}, Share: share, Place: place, written: lower})
	return &p.terms[len(p.terms)-1]
}

// Match is a place in a text that has a term, given by its index.
type Match struct{ Term, Start, End int }

// Matcher finds the terms of a query in texts.
type Matcher struct {
	terms []Term
	forms map[string]int
	// starts marks the first two letters of the terms, which spares the stemmer most words.
	starts [32][32]bool
	known  map[knownWord]int
}

type knownWord struct {
	written  string
	language Language
}

// NewMatcher returns a matcher for some terms.
func NewMatcher(terms []Term) *Matcher {
	m := &Matcher{terms: terms, forms: map[string]int{}, known: map[knownWord]int{}}
	for i, t := range terms {
		for _, form := range t.Forms {
			m.forms[form] = i
		}
		for _, form := range append([]string{unaccented(t.written)}, t.Forms...) {
			if len(form) > 1 {
				m.starts[form[0]%32][form[1]%32] = true
			}
		}
	}
	return m
}

// Find returns the matches of a text in the order of their ends.
func (m *Matcher) Find(text string, language Language) (found []Match) {
	for w := range words(text) {
		written, term := text[w.start:w.end], -1
		switch {
		case w.shape >= character:
			if i, known := m.forms[lowered(written)]; known {
				term = i
			}
		case len(written) < 2 || written[0]|written[1] >= utf8.RuneSelf || !isLetter(rune(written[1])) || m.starts[written[0]%32][written[1]%32]:
			term = m.termOf(written, language)
		}
		if term >= 0 {
			found = append(found, Match{term, w.start, w.end})
		}
	}
	return found
}

func (m *Matcher) termOf(written string, language Language) int {
	term, known := m.known[knownWord{written, language}]
	if known {
		return term
	}
	lower := lowered(written)
	form := base(lower)
	if term, known = m.forms[form]; !known {
		term, known = m.forms[language.term(lower)]
	}
	if !known {
		term = slices.IndexFunc(m.terms, func(t Term) bool { return t.Start != "" && strings.HasPrefix(form, t.Start) })
	}
	m.known[knownWord{written, language}] = term
	return term
}
