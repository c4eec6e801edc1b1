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

// candidate is a passage that has some terms, and what can be told of it without reading it.
type candidate struct {
	id    int64
	score float64
	// topic and exchange say, from 0 to 1, how much its session and its exchange are about the query.
	topic, exchange float64
	// nearby weighs each term by how near the next passage is that has it.
	nearby float64
	// request has the terms with which its exchange begins.
	request termSet
}

// groups yields the runs of postings whose ids agree above a bit.
func groups(all []posting, shift int) iter.Seq[[]posting] {
	return func(yield func([]posting) bool) {
		for len(all) > 0 {
			end := 1
			for end < len(all) && all[end].id>>shift == all[0].id>>shift {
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
func (f *finder) candidates() ([]candidate, error) {
	all, err := f.lookUp()
	if err != nil {
		return nil, err
	}
	best := shortlist{size: f.Limit + maxLooks}
	for session := range groups(all, partShift) {
		if f.only != nil && !f.only[sessionOf(session[0].id)] {
			continue
		}
		topic := f.topic(session)
		for exchange := range groups(session, exchangeShift) {
			c := candidate{topic: topic, exchange: f.topic(exchange)}
			if exchange[0].opens() {
				c.request = exchange[0].terms
			}
			for _, p := range exchange {
				c.id, c.score = p.id, f.weigh(p.terms)+0.7*c.topic+0.5*c.exchange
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
		c := &best.list[i]
		c.nearby = f.nearby(all, c.id)
		c.score += 0.8 * c.nearby
	}
	return best.cut(), nil
}

// nearby returns that field for a passage. A term counts half at a distance of four passages or two exchanges.
func (f *finder) nearby(all []posting, id int64) (score float64) {
	const reach, half = 12, 4
	at, _ := slices.BinarySearchFunc(all, id, func(p posting, id int64) int { return cmp.Compare(p.id, id) })
	var seen termSet
	for step := range reach {
		for _, i := range [...]int{at - step, at + step} {
			if i < 0 || i >= len(all) || all[i].id>>partShift != id>>partShift || isNote(id) && all[i].id>>exchangeShift != id>>exchangeShift {
				continue
			}
			distance := math.Abs(float64(all[i].id - id))
			if exchanges := math.Abs(float64(all[i].id>>exchangeShift - id>>exchangeShift)); exchanges > 0 {
				distance = float64(step) + 2*exchanges
			}
			score, seen = score+f.weigh(all[i].terms&^seen)/(1+distance/half), seen|all[i].terms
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
