package prose

import "math/bits"

// TermBits is the number of slots that terms are hashed into.
const TermBits = 1024

// SubjectTerms is the fewest terms that name a subject. One alone may be any common word.
const SubjectTerms = 2

// Terms is the set of a text's content words, hashed into bits so that comparing two is cheap.
// Two words can share a slot; SharedExactly tells them apart.
type Terms [TermBits / 64]uint64

// Set adds the term in this slot.
func (t *Terms) Set(slot uint32) { t[slot%TermBits/64] |= 1 << (slot % 64) }

// Has reports whether the set holds the term in this slot.
func (t *Terms) Has(slot uint32) bool { return t[slot%TermBits/64]&(1<<(slot%64)) != 0 }

// Slots yields the slot of each term, in order.
func (t *Terms) Slots(yield func(uint32) bool) {
	for i, word := range t {
		for ; word != 0; word &= word - 1 {
			if !yield(uint32(i*64 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

// Merge adds the terms of other.
func (t *Terms) Merge(other *Terms) {
	for i := range t {
		t[i] |= other[i]
	}
}

// Len returns the number of terms.
func (t *Terms) Len() int { return t.Shared(t) }

// Shared returns the number of terms in both sets.
func (t *Terms) Shared(other *Terms) int {
	count := 0
	for i := range t {
		count += bits.OnesCount64(t[i] & other[i])
	}
	return count
}

// Among is Shared for a set given as its slots, which is faster when one is compared with many.
func (t *Terms) Among(slots []uint32) int {
	var count uint64
	for _, slot := range slots {
		count += t[slot%TermBits/64] >> (slot % 64) & 1
	}
	return int(count)
}

// Within returns the share of t's terms that other holds too.
func (t *Terms) Within(other *Terms) float32 {
	return float32(t.Shared(other)) / float32(max(t.Len(), 1))
}
