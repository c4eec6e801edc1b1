package search

import (
	"cmp"
	"maps"
	"slices"

	"ckpt/internal/store/sqlite"
)

const (
	// extraCandidates is how many more are read than hits are wanted, or than usualHits. Reading more finds no better ones.
	usualHits, extraCandidates = 10, 12
	// maxLooks ends the search for different passages among candidates that are all alike.
	maxLooks = 100
	// passagesAhead is how many are read after a candidate. An answer mostly follows the words that find it.
	passagesAhead = 9
)

// stretches reads the best candidates with the passages around them, and returns each unbroken run of sentences.
func (f *finder) stretches(candidates []candidate) ([][]*sentence, error) {
	read, byText := map[int64]*reading{}, map[string]*reading{}
	// follows has the passages that come right after one that was read, and continued those that their message goes on from.
	follows, continued := map[int64]bool{}, map[int64]bool{}
	for _, c := range candidates {
		if len(byText) == max(f.Limit, usualHits)+extraCandidates {
			break
		}
		near, err := f.neighbours(c.id)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(near, func(p passage) bool { return p.id == c.id })
		if at < 0 {
			continue
		}
		if first := byText[near[at].Text]; first != nil && first.Kind != Note && near[at].Kind != Note {
			first.repeats++
			continue
		}
		for i, p := range near[:min(len(near), at+1+passagesAhead)] {
			follows[p.id], continued[p.id] = follows[p.id] || i > 0, i+1 < len(near) && near[i+1].continues
			if read[p.id] == nil {
				read[p.id] = f.reading(p)
			}
		}
		byText[near[at].Text] = read[c.id]
	}
	var all [][]*sentence
	var last *reading
	for _, r := range slices.SortedFunc(maps.Values(read), func(a, b *reading) int { return cmp.Compare(a.id, b.id) }) {
		if !follows[r.id] {
			all, last = append(all, nil), nil
		}
		if last != nil && r.Kind == Command && last.Kind == Command && r.Text == last.Text {
			last.Outcome = r.Outcome
			continue // A command that ran in the background is there twice, for its start and its end.
		}
		r.after(last)
		r.message.goesOn = continued[r.id]
		all[len(all)-1], last = append(all[len(all)-1], r.all()...), r
	}
	return all, nil
}

// neighbours returns a passage with the one before it and some after it.
func (f *finder) neighbours(id int64) ([]passage, error) {
	in, where := conversationOf(id), f.filters()
	where.Add(true, "id BETWEEN coalesce((SELECT max(id) FROM passages WHERE id BETWEEN ? AND ?), ?) AND ?", in.first, id-1, id, in.last)
	return sqlite.Rows(f.DB, passageFields, "SELECT "+passageColumns+" FROM passages"+where.Where()+" ORDER BY id LIMIT ?", where.Limited(3+passagesAhead)...)
}
