package search

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"ckpt/internal/store/sqlite"
)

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
		bytes, err := sqlite.One[int64](f.DB, "SELECT sum(bytes) FROM sessions INDEXED BY sessions_size WHERE first BETWEEN ? AND ?", in.first, min(in.last, before))
		if err != nil {
			return 0, err
		}
		passages += float64(bytes) / meanBytes
	}
	return passages, nil
}

// lookUp returns the passages that have any term, and sets the weights. A term that is in too many to
// list tells little, and only counts once a passage is read.
func (f *finder) lookUp() ([]posting, error) {
	size, err := f.size(math.MaxInt64)
	if err != nil {
		return nil, err
	}
	// Even in a small index, the rarest term must not outweigh all others.
	const leastListed, commonShare, leastSize = 1000, 40, 100
	limit := max(leastListed, int(size/commonShare))
	lists, rarity := make([][]int64, len(f.terms)), make([]float64, len(f.terms))
	var common []int
	for i := range f.terms {
		lists[i], err = f.postings(f.match(i), limit)
		if err == nil && len(lists[i]) == 0 && f.terms[i].Widen() {
			lists[i], err = f.postings(f.match(i), limit)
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
			rarity[i] = f.terms[i].Share * math.Log(1+(max(size, count)+leastSize)/(count+1))
		}
	}
	f.weights = weights(rarity, lists)
	err = f.narrow(lists, common, limit)
	return merge(lists), err
}

// weights favours the terms that are rare, and of those the ones that recur where they occur. Those
// name a subject, while a word that is there by chance is spread thinly.
func weights(rarity []float64, lists [][]int64) []float64 {
	recurring := make([]float64, len(lists))
	var allRare, allRecurring float64
	for i, list := range lists {
		sessions := 1
		for j := 1; j < len(list); j++ {
			if list[j]>>partShift != list[j-1]>>partShift {
				sessions++
			}
		}
		recurring[i] = rarity[i] * math.Log1p(float64(len(list))/float64(sessions))
		allRare, allRecurring = allRare+rarity[i], allRecurring+recurring[i]
	}
	for i := range recurring {
		recurring[i] = (rarity[i]/cmp.Or(allRare, 1) + recurring[i]/cmp.Or(allRecurring, 1)) / 2
	}
	return recurring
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

// opens reports whether the passage is the first of its exchange.
func (p posting) opens() bool { return p.id == spanAround(p.id, exchangeShift).first }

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
