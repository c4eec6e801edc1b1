package rank

import (
	"math"
	"math/bits"
	"strings"

	"ckpt/internal/session/prose"
)

// Head is one question that the model answers from a text's wording.
type Head int

// The heads.
const (
	// Need: do these words mostly tell something that a resuming agent needs?
	Need Head = iota
	// Rule: is this an instruction, preference or fact of the user's that holds for later turns?
	Rule
	// Phase: if so, does it hold only for now?
	Phase
	// Decision: does it state a choice or an established finding?
	Decision
	// Request: does this prompt name its work, unlike "ok", "commit" or "still broken"?
	Request
	// Reversal: does it take back or replace something said earlier?
	Reversal
	// Quotation: does it introduce or report someone else's words?
	Quotation
	// Heads is their number.
	Heads
)

// oddsUnit is what one step of a stored answer is worth.
const oddsUnit = 1.0 / 8

// Reading is what a text's wording shows.
type Reading struct {
	// Answers holds each head's log-odds, in steps of oddsUnit.
	Answers [Heads]int8
	Terms   Terms
	// Size is about the number of its tokens, and Figures counts its numbers.
	Size, Figures uint8
}

// Odds returns a head's log-odds.
func (r *Reading) Odds(head Head) float32 { return float32(r.Answers[head]) * oddsUnit }

// Text is a text and its setting, as the first stage sees them.
type Text struct {
	prose.Sentence
	// Heading is the heading or lead-in above it, and Sentences the length of its message.
	Heading   string
	Sentences int
	ByUser    bool
}

// The sorts of feature, which keep apart the hashes of one word in different places.
const (
	asBias uint32 = iota + 1
	asStem
	asWord
	asPair
	asFirst
	asLast
	asHeading
	asForm
	asLength
	asMessageLength
	asSpeaker
)

// Features are the hashes that stand for a text.
type Features struct {
	// Setting holds the first word and the form, which count in full, and Wording the rest, which count for less the more there are.
	Setting, Wording []uint32
	// Terms holds those of Wording that may say what the text is about.
	Terms []uint32

	words []prose.Word
}

// Set replaces the features with those of a text.
func (f *Features) Set(t Text) {
	const headingWords = 12
	f.Setting, f.Wording, f.Terms = append(f.Setting[:0], feature(asBias, 0)), f.Wording[:0], f.Terms[:0]
	f.words = prose.AppendWords(f.words[:0], t.Heading)
	for _, word := range f.words[:min(len(f.words), headingWords)] {
		f.Wording = append(f.Wording, feature(asHeading, word.Stem))
	}
	f.words = prose.AppendWords(f.words[:0], strings.TrimRight(t.Text, ".!。！")) // Many leave the stop out.
	f.addWords()
	for form := t.Form &^ (prose.Opens | prose.AfterGap); form != 0; form &= form - 1 {
		f.Setting = append(f.Setting, feature(asForm, uint32(form&-form)))
	}
	f.Setting = append(f.Setting, feature(asLength, uint32(bits.Len(uint(len(t.Text))))), feature(asMessageLength, uint32(bits.Len(uint(t.Sentences)))))
	if t.ByUser {
		f.Setting = append(f.Setting, feature(asSpeaker, 0))
	}
}

func (f *Features) addWords() {
	before := prose.Word{Class: prose.Mark}
	for i, word := range f.words {
		term := feature(asStem, word.Stem)
		if word.Class == prose.Number {
			f.Terms = append(f.Terms, term)
			word.Hash, word.Stem, term = 0, 0, feature(asStem, 0)
		}
		pair := feature(asPair, prose.Mix(before.Stem*3, word.Stem))
		f.Wording = append(f.Wording, term, pair)
		if word.Hash != word.Stem {
			f.Wording = append(f.Wording, feature(asWord, word.Hash))
		}
		switch {
		case word.Class == prose.Spelled:
			f.Terms = append(f.Terms, term)
		case word.Class == prose.Unspaced && before.Class == prose.Unspaced:
			f.Terms = append(f.Terms, pair)
		}
		if i == 0 {
			f.Setting = append(f.Setting, feature(asFirst, word.Hash))
		}
		before = word
	}
	f.Wording = append(f.Wording, feature(asLast, before.Hash))
}

func feature(sort, hash uint32) uint32 { return prose.Mix(bits.RotateLeft32(hash, 7), sort) }

// Share is what each feature of Wording counts for.
func (f *Features) Share() float32 { return 1 / float32(math.Sqrt(float64(len(f.Wording)))) }

// Read weighs the features of a text.
func (m Model) Read(f *Features) (r Reading) {
	table := m.data()
	sum := func(features []uint32) (sums [Heads]int) {
		for _, feature := range features {
			weights, _ := find(table, feature)
			for head := range len(weights) {
				sums[head] += int(int8(weights[head]))
			}
		}
		return sums
	}
	setting, wording, share := sum(f.Setting), sum(f.Wording), f.Share()
	for head := range Heads {
		r.Answers[head] = steps((float32(setting[head]) + share*float32(wording[head])) * weightUnit / oddsUnit)
	}
	terms := make([]byte, 0, termBytes*maxTerms)
	for _, term := range f.Terms {
		if _, common := find(table, term); !common {
			terms = appendTerm(terms, term)
		}
	}
	r.Terms = Terms(terms)
	size, figures := 0, 0
	for _, word := range f.words {
		if size += int(word.Quarters); word.Class == prose.Number {
			figures++
		}
	}
	r.Size, r.Figures = uint8(min(size/4, math.MaxUint8)), uint8(min(figures, math.MaxUint8))
	return r
}
