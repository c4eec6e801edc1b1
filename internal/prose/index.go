package prose

import (
	"iter"
	"slices"
)

// Index finds, among many sets of terms, those that share terms with another, without looking at
// the rest. Sets are numbered from 0 as they are added. The zero value is empty.
type Index struct {
	// latest holds, for each slot, one more than the place in entries of the last set that has it.
	latest  [TermBits]int32
	entries []indexEntry
	// shared is scratch space, with a count for each set.
	shared []uint16
}

// indexEntry says that a set has some slot. earlier leads on to the set before it, as Index.latest does.
type indexEntry struct{ set, earlier int32 }

// Grow makes room for this many more sets of a sentence's size.
func (x *Index) Grow(sets int) {
	const usualTerms = 12
	x.entries, x.shared = slices.Grow(x.entries, sets*usualTerms), slices.Grow(x.shared, sets)
}

// Add adds a set.
func (x *Index) Add(t *Terms) {
	for slot := range t.Slots {
		x.entries = append(x.entries, indexEntry{int32(len(x.shared)), x.latest[slot]})
		x.latest[slot] = int32(len(x.entries))
	}
	x.shared = append(x.shared, 0)
}

// Sharing yields, in no order, the number of each set that has at least this many of t's terms.
// least must be positive.
func (x *Index) Sharing(t *Terms, least int) iter.Seq[int] {
	return func(yield func(int) bool) {
		clear(x.shared)
		for slot := range t.Slots {
			for at := x.latest[slot]; at != 0; at = x.entries[at-1].earlier {
				set := x.entries[at-1].set
				if x.shared[set]++; int(x.shared[set]) == least && !yield(int(set)) {
					return
				}
			}
		}
	}
}
