package prose

import (
	"strings"
	"unicode/utf8"
)

// Reading is what the wording of a sentence shows.
type Reading struct {
	// Lead holds the cues of the first clause, and Cues those of all.
	Lead, Cues Cues
	Terms      Terms
	// Size is the number of terms.
	Size int
	// Words counts two characters of a script without spaces as one word.
	Words int
	// Figures counts the numbers, which are not terms, and Value is their hash.
	Figures int
	Value   uint32
	// Rejected is the slot of the term that follows a Rejects cue, or zero.
	Rejected uint32
}

const (
	// longestPhrase is the most words in a phrase of the lexicon.
	longestPhrase = 5
	// Length is counted in halves of a word, since a character of a script without spaces is one.
	wordHalves = 2
)

// reader matches phrases as words arrive.
type reader struct {
	Reading
	phrases *phrases
	// open holds the phrases that the last words may be the start of.
	open     [longestPhrase]openPhrase
	openLen  int
	previous word
	// hashes, if set, collects the whole hash of each term.
	hashes map[uint64]bool
	// opening says that only connecting words have been seen since the clause opened.
	opening bool
	// rejecting says that the next term is the one turned down.
	rejecting bool
	// halves and clauses measure what came before the word in hand.
	halves, clauses int
	// clauseStart and beforeClause are halves and Cues where the clause opened.
	clauseStart  int
	beforeClause Cues
}

// openPhrase is the hash of the words so far, and whether they began where a clause opens.
type openPhrase struct {
	key     uint64
	opening bool
}

// Read finds the cues and terms of one sentence.
func Read(sentence string) Reading {
	r := reader{phrases: lexicon()}
	r.read(sentence)
	return r.Reading
}

// SharedExactly counts the terms that two sentences share. One pair of terms in a thousand has the same
// slot in Terms, which is too many to drop a rule on.
func SharedExactly(a, b string) (shared int) {
	first, second := reader{phrases: lexicon(), hashes: map[uint64]bool{}}, reader{phrases: lexicon(), hashes: map[uint64]bool{}}
	first.read(a)
	second.read(b)
	for hash := range first.hashes {
		if second.hashes[hash] {
			shared++
		}
	}
	return shared
}

func (r *reader) read(sentence string) {
	s := scanner{text: sentence}
	for w := (word{}); s.next(&w); {
		if w.opens && (r.clauses == 0 || r.halves > 2*wordHalves) { // "OK," is no clause.
			r.clauses++
		}
		if w.opens {
			r.opening, r.clauseStart, r.beforeClause = true, r.halves, r.Cues
		}
		r.dropFalseImperative(&w)
		cues := r.match(&w)
		if !w.quoted {
			r.note(cues | r.grammar(&w))
		}
		r.form(&w, strings.HasSuffix(sentence[:s.at-len(w.text)], "#"))
		if cues.Any(Filler) && !w.code {
			w.unspaced = false // So it makes no pair with the next character.
		} else if !cues.Any(Rejects) && !w.isNumber() {
			r.addTerm(&w)
		}
		r.rejecting = r.rejecting || cues.Any(Rejects)
		r.opening = r.opening && connects(w.text) || cues.Any(Asks|Refutes)
		r.previous = w
	}
	if endsAsQuestion(sentence) {
		r.Cues |= Question
	}
	if strings.HasSuffix(sentence, " remains.") {
		r.Cues |= Remains
	}
	r.Size, r.Words = r.Terms.Len(), (r.halves+1)/wordHalves
}

func endsAsQuestion(sentence string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(sentence, " )*_\"”"))
	return last == '?' || last == '？' || last == '嗎' || last == '吗'
}

// note records the cues that end at a word, as far as its place in the sentence lets them count.
func (r *reader) note(cues Cues) {

	if cues &^= Filler; r.halves > 0 {
		cues &^= Leans
	}
	if cues.Any(Decides) {
		cues |= Chooses
	}
	if cues.Any(Intends) && r.halves <= subjectHalves && !r.Cues.Any(Finished) {
		cues |= Resolves
	}
	if r.Cues |= cues; r.clauses <= 1 {
		r.Lead |= cues
	}
}

// match returns the cues of the phrases that end at w.
func (r *reader) match(w *word) (cues Cues) {
	if w.opens {
		r.openLen = 0
	}
	r.open[r.openLen] = openPhrase{opening: r.opening}
	candidates := r.open[:r.openLen+1]
	r.openLen = 0
	for _, start := range candidates {
		start.key = extend(start.key, w.hash)
		p := r.phrases.find(start.key)
		cues |= p.anywhere
		if start.opening {
			cues |= p.opening
		}
		if p.continues && r.openLen < longestPhrase-1 {
			r.open[r.openLen] = start
			r.openLen++
		}
	}
	return cues
}

// form counts a word, and records the cues of its shape.
func (r *reader) form(w *word, afterHash bool) {
	r.halves += wordHalves
	switch {
	case w.unspaced:
		r.halves--
	case w.isNumber():
		r.Cues |= Number
		r.Figures++
		r.Value = r.Value*31 + uint32(w.hash)
		if afterHash || isTicket(r.previous.text, w.text) {
			r.Cues |= Ticket
		}
	case w.code:
		r.Cues |= Names
	}
}

// isTicket recognises the two words of "PAY-42" or "PR 17".
func isTicket(key, number string) bool {
	return len(key) > 1 && len(number) > 1 && isASCII(key[0]) && !isDigit(key[0]) && key == strings.ToUpper(key)
}

// addTerm adds a word's stem, a path's last part, or a pair of characters without spaces.
func (r *reader) addTerm(w *word) {

	hash := w.hash
	switch {
	case w.unspaced && (!r.previous.unspaced || w.opens):
		return
	case w.unspaced:
		hash = extend(r.previous.hash, hash)
	case w.code:
		hash = hashOf(lastPart(w.text))
	case isASCII(w.text[0]):
		hash = hashOf(stem(w.text))
	}
	slot := slotOf(hash)
	r.Terms.Set(slot)
	if r.hashes != nil {
		r.hashes[hash] = true
	}
	if r.rejecting && r.Rejected == 0 {
		r.Rejected = slot
	}
}

func lastPart(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

// stem returns the first letters of a word without its English ending, so that "parsed" matches "parsing".
func stem(text string) string {
	const stemBytes, shortestRoot = 6, 3
	if len(text) >= stemBytes+len("ing") {
		return text[:stemBytes]
	}
	for _, ending := range [...]string{"ing", "ed", "es", "s", "e"} {
		if root, ok := strings.CutSuffix(text, ending); ok && len(root) >= shortestRoot {
			text = root
			break
		}
	}
	return text[:min(len(text), stemBytes)]
}

// IsEmpty reports whether the sentence names nothing, or is a mere courtesy.
func (r *Reading) IsEmpty() bool { return r.Size+r.Figures == 0 || r.isCourtesy() }

// isCourtesy recognises "Thanks a lot". One that sounds like a rule must be as bare as "Never mind".
func (r *Reading) isCourtesy() bool {
	const mostTerms, bareWords = 2, 4
	if !r.Cues.Any(Chatter) || r.Size > mostTerms || r.Cues.Any(Requests|Names) {
		return false
	}
	return !r.Cues.Any(Binds) || r.Lead.Any(Chatter) && r.Words <= bareWords
}
