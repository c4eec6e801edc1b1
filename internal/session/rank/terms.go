package rank

const termBytes, maxTerms = 2, 24

// Terms is the set of a text's uncommon words, as short hashes. It is a string so that a state loads without copying it.
type Terms string

// Len returns the number of terms.
func (t Terms) Len() int { return len(t) / termBytes }

// At returns the i'th term.
func (t Terms) At(i int) uint16 { return uint16(t[termBytes*i]) | uint16(t[termBytes*i+1])<<8 }

// Shared returns the number of terms in both sets.
func (t Terms) Shared(other Terms) (shared int) {
	for i := range t.Len() {
		for j := range other.Len() {
			if t.At(i) == other.At(j) {
				shared++
			}
		}
	}
	return shared
}

func appendTerm(terms []byte, feature uint32) []byte {
	_, term := locate(feature)
	low, high := byte(term>>1), byte(term>>9)
	for i := 0; i < len(terms); i += termBytes {
		if terms[i] == low && terms[i+1] == high {
			return terms
		}
	}
	if len(terms) == termBytes*maxTerms {
		return terms
	}
	return append(terms, low, high)
}
