package search

import (
	"cmp"
	"iter"
	"math"
	"math/bits"
	"slices"
)

// termSet has a bit for each term of the query.
type termSet uint64

func (f *finder) weigh(set termSet) (sum float64) {
	for ; set != 0; set &= set - 1 {
		sum += f.weights[bits.TrailingZeros64(uint64(set))]
	}
	return sum
}

// candidate is a passage that has some terms, scored without reading it.
type candidate struct {
	id    int64
	score float64
}

// runs yields the runs of items that have the same key.
func runs[T any](all []T, key func(T) int64) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for len(all) > 0 {
			end := 1
			for end < len(all) && key(all[end]) == key(all[0]) {
				end++
			}
			if !yield(all[:end]) {
				return
			}
			all = all[end:]
		}
	}
}

// candidates scores every passage that has a term, by its own terms and those around it, and returns the best first.
func (f *finder) candidates() []candidate {
	best := shortlist{size: f.Limit + maxLooks}
	for session := range runs(f.found, func(p posting) int64 { return p.id >> partShift }) {
		if f.only != nil && !f.only[sessionOf(session[0].id)] {
			continue
		}
		topic := 0.7 * f.topic(session)
		for exchange := range runs(session, func(p posting) int64 { return p.id >> exchangeShift }) {
			around := topic + 0.5*f.topic(exchange)
			for _, p := range exchange {
				c := candidate{p.id, f.weigh(p.terms) + around}
				if isNote(p.id) {
					c.score = 3 * f.weigh(p.terms) // Its neighbours are other notes.
				} else if p.opens() && f.intent.user {
					c.score += 0.3
				}
				best.add(c)
			}
		}
	}
	for i := range best.cut() {
		best.list[i].score += 0.8 * f.nearby(best.list[i].id, -1, 1)
	}
	return best.cut()
}

// position returns how many postings come before a passage.
func (f *finder) position(id int64) int {
	at, _ := slices.BinarySearchFunc(f.found, id, func(p posting, id int64) int { return cmp.Compare(p.id, id) })
	return at
}

func (f *finder) postingsIn(in span) []posting {
	return f.found[f.position(in.first):f.position(in.last+1)]
}

// nearby weighs each term by how near the next passage is that has it, from this one on in some directions (-1, 1).
// A term counts half at a distance of four passages or two exchanges.
func (f *finder) nearby(id int64, directions ...int) (score float64) {
	const reach, half = 12, 4
	in := conversationOf(id)
	ahead, behind := f.position(id), f.position(id+1)-1
	var seen termSet
	for step := range reach {
		for _, direction := range directions {
			i := ahead + step
			if direction < 0 {
				i = behind - step
			}
			if i < 0 || i >= len(f.found) || f.found[i].id < in.first || f.found[i].id > in.last {
				continue
			}
			p := f.found[i]
			distance := math.Abs(float64(p.id - id))
			if exchanges := math.Abs(float64(p.id>>exchangeShift - id>>exchangeShift)); exchanges > 0 {
				distance = float64(step) + 2*exchanges
			}
			score, seen = score+f.weigh(p.terms&^seen)/(1+distance/half), seen|p.terms
		}
	}
	return score
}

// topic says how much some passages are about the query: a term counts more for each passage that has it, but ever less so.
func (f *finder) topic(session []posting) (score float64) {
	var counts [64]float64
	for _, p := range session {
		for set := p.terms; set != 0; set &= set - 1 {
			counts[bits.TrailingZeros64(uint64(set))]++
		}
	}
	for term, weight := range f.weights {
		score += weight * counts[term] / (counts[term] + 3)
	}
	return score
}

// shortlist keeps the highest candidates, and sorts only a few at a time.
type shortlist struct {
	list  []candidate
	size  int
	floor float64
}

func (s *shortlist) add(c candidate) {
	if c.score < s.floor {
		return
	}
	if s.list = append(s.list, c); len(s.list) == 4*s.size {
		s.floor = s.cut()[s.size-1].score
	}
}

// cut returns them in order, and of equal ones the later first.
func (s *shortlist) cut() []candidate {
	slices.SortFunc(s.list, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.id, a.id)) })
	s.list = s.list[:min(len(s.list), s.size)]
	return s.list
}
