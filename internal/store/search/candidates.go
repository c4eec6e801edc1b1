package search

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"ckpt/internal/store/sqlite"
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
	// exchange has the terms of its exchange and the request before that.
	exchange termSet
	// topic says, from 0 to 1, how much its session is about the query.
	topic float64
}

// expression joins terms, which hold no ASCII but letters and digits, for FTS5.
func expression(terms []string, operator string) string {
	return `("` + strings.Join(terms, `" `+operator+` "`) + `")`
}

// postings returns the first ids that match an expression, in order.
func (f *finder) postings(match string, limit int) (ids []int64, err error) {
	for _, in := range f.spans {
		where, from := f.filters(), "terms"
		if len(where.Args()) > 0 {
			from += " CROSS JOIN passages ON id=terms.rowid"
		}
		where.Add(true, "terms MATCH ? AND terms.rowid BETWEEN ? AND ?", match, in.first, in.last)
		// One row of text costs far less than a row for each id.
		list, err := sqlite.One[string](f.DB, "SELECT group_concat(id) FROM (SELECT terms.rowid AS id FROM "+from+where.Where()+" LIMIT ?)", where.Limited(limit)...)
		if err != nil {
			return nil, err
		}
		for number := range strings.SplitSeq(list, ",") {
			if id, err := strconv.ParseInt(number, 10, 64); err == nil {
				ids = append(ids, id)
			}
		}
	}
	return ids, nil
}

// size estimates the number of passages in the scope, and of those before an id.
func (f *finder) size(before int64) (passages float64, err error) {
	const meanBytes = 250
	for _, in := range f.spans {
		bytes, err := sqlite.One[int64](f.DB, "SELECT sum(bytes) FROM sessions WHERE first BETWEEN ? AND ?", in.first, min(in.last, before))
		if err != nil {
			return 0, err
		}
		passages += float64(bytes) / meanBytes
	}
	return passages, nil
}

// lookUp returns the passages that have each term, and sets the weights. A term that is in too many to
// list tells little, and only counts once a passage is read.
func (f *finder) lookUp() (lists [][]int64, err error) {
	size, err := f.size(math.MaxInt64)
	if err != nil {
		return nil, err
	}
	limit := max(int(P.minList), int(size/P.commonShare))
	lists, f.weights = make([][]int64, len(f.terms)), make([]float64, len(f.terms))
	var common []int
	total := 0.0
	for i := range f.terms {
		term := &f.terms[i]
		lists[i], err = f.postings(expression(term.Forms, "OR"), limit)
		if err == nil && len(lists[i]) == 0 && term.Widen() {
			lists[i], err = f.postings(`"`+term.Start+`"*`, limit)
		}
		count := float64(len(lists[i]))
		if err == nil && len(lists[i]) >= limit {
			var covered float64
			covered, err = f.size(lists[i][limit-1])
			count, common = count*max(1, size/max(covered, count)), append(common, i)
		}
		if err != nil {
			return nil, err
		}
		if count > 0 {
			f.weights[i] = term.Share * math.Pow(math.Log(1+(max(size, count)+P.sizeFloor)/(count+P.dfSmooth)), P.idfPower)
			total += f.weights[i]
		}
	}
	for i := range f.weights {
		f.weights[i] /= cmp.Or(total, 1)
	}
	return lists, f.narrow(lists, common, limit)
}

// narrow replaces the cut lists of common terms. If the query has rarer terms, each becomes the passages
// that have one of those too. If not, it becomes the newest that have all.
func (f *finder) narrow(lists [][]int64, common []int, limit int) (err error) {
	if len(common) == 0 {
		return nil
	}
	var all []string
	weight := 0.0
	for _, i := range common {
		all, weight = append(all, f.match(i)), weight+f.weights[i]
	}
	var together []int64
	if weight > 0.4 {
		together, err = f.postings(strings.Join(all, " AND "), 8*limit)
	}
	for _, i := range common {
		if len(together) > 0 || weight <= 0.4 {
			lists[i] = together
		}
	}
	return err
}

func (f *finder) match(term int) string {
	if start := f.terms[term].Start; start != "" {
		return `"` + start + `"*`
	}
	return expression(f.terms[term].Forms, "OR")
}

// posting is a passage and the terms that it has.
type posting struct {
	id    int64
	terms termSet
}

// merge joins lists that are in order into one.
func merge(lists [][]int64) (all []posting) {
	for term, list := range lists {
		merged, at := make([]posting, 0, len(all)+len(list)), 0
		for _, id := range list {
			for ; at < len(all) && all[at].id < id; at++ {
				merged = append(merged, all[at])
			}
			next := posting{id, 1 << term}
			if at < len(all) && all[at].id == id {
				next.terms, at = next.terms|all[at].terms, at+1
			}
			merged = append(merged, next)
		}
		all = append(merged, all[at:]...)
	}
	return all
}

// groups yields the runs of postings that share an exchange, or a session's part.
func groups(all []posting, shift int, visit func([]posting)) {
	for len(all) > 0 {
		end := 1
		for end < len(all) && all[end].id>>shift == all[0].id>>shift {
			end++
		}
		visit(all[:end])
		all = all[end:]
	}
}

// candidates scores every passage that has a term, by its own terms and those around it, and returns the best first.
func (f *finder) candidates() ([]candidate, error) {
	lists, err := f.lookUp()
	if err != nil {
		return nil, err
	}
	var all []candidate
	groups(merge(lists), partShift, func(session []posting) {
		if f.only != nil && !f.only[sessionOf(session[0].id)] {
			return
		}
		topic := f.topic(session)
		groups(session, exchangeShift, func(exchange []posting) {
			var inExchange termSet
			for _, p := range exchange {
				inExchange |= p.terms
			}
			for i, p := range exchange {
				near := p.terms
				for _, other := range exchange[max(0, i-1):min(len(exchange), i+2)] {
					if max(other.id-p.id, p.id-other.id) <= 2 {
						near |= other.terms
					}
				}
				c := candidate{id: p.id, exchange: inExchange, topic: topic}
				if isNote(p.id) {
					c.topic = 1
				}
				c.score = f.weigh(p.terms) + P.near1*f.weigh(near) + P.exchange1*f.weigh(inExchange) + P.topic1*c.topic
				all = append(all, c)
			}
		})
	})
	return best(all, f.Limit+maxLooks), nil
}

// topic says how much a session is about the query: a term counts more for each passage that has it, but ever less so.
func (f *finder) topic(session []posting) (score float64) {
	var counts [64]float64
	for _, p := range session {
		for set := p.terms; set != 0; set &= set - 1 {
			counts[bits.TrailingZeros64(uint64(set))]++
		}
	}
	for term, weight := range f.weights {
		score += weight * counts[term] / (counts[term] + P.topicK)
	}
	return score
}

// best returns the highest candidates in order, and of equal ones the later first. It sorts only a few at a time.
func best(all []candidate, count int) []candidate {
	order := func(a, b candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.id, a.id)) }
	var kept []candidate
	floor := 0.0
	for _, c := range slices.Backward(all) {
		if c.score <= floor {
			continue
		}
		if kept = append(kept, c); len(kept) == 2*count {
			slices.SortFunc(kept, order)
			kept, floor = kept[:count], kept[count-1].score
		}
	}
	slices.SortFunc(kept, order)
	return kept[:min(len(kept), count)]
}
