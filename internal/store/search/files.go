package search

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ckpt/internal/store/search/terms"
	"ckpt/internal/store/sqlite"
)

// edits returns the changes to the query's file, the latest first.
func (f *finder) edits() ([]passage, error) {
	// A file system may give a name in another case or Unicode form than it was typed in.
	folded := func(path string) string { return "/" + strings.ToLower(norm.NFC.String(strings.Trim(path, "/"))) + "/" }
	name := folded(f.File)
	if f.File == "." {
		name = "/"
	}
	var all []passage
	for _, in := range f.spans {
		where, from := f.filters(), "passages"
		where.Add(true, "kind=?", string(Edit))
		if needed := strings.Fields(f.stemmer.Terms(f.File, terms.English)); len(needed) > 0 {
			from = "terms CROSS JOIN passages ON id=terms.rowid"
			where.Add(true, "terms MATCH ? AND terms.rowid BETWEEN ? AND ?", expression(needed, "AND"), in.first, in.last)
		} else {
			where.Add(true, "id BETWEEN ? AND ?", in.first, in.last)
		}
		found, err := sqlite.Rows(f.DB, passageFields, "SELECT "+joinedColumns+" FROM "+from+where.Where(), where.Args()...)
		if err != nil {
			return nil, err
		}
		all = append(all, slices.DeleteFunc(found, func(p passage) bool { return !strings.Contains(folded(p.Text), name) })...)
	}
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b passage) int { return b.At.Compare(a.At) })
	return all, nil
}

// editHits shows each session's latest edit, with the request that led to it.
func (f *finder) editHits(edits []passage, err error) ([]Hit, error) {
	var windows []window
	place := map[int64]int{}
	for i := 0; err == nil && i < len(edits); i++ {
		if at, seen := place[sessionOf(edits[i].id)]; seen {
			windows[at].repeats++
			continue
		}
		if len(windows) == f.Limit {
			continue
		}
		var request []passage
		request, err = f.request(edits[i].id)
		place[sessionOf(edits[i].id)], windows = len(windows), append(windows, wholly(append(edits[i:i+1:i+1], request...)...))
	}
	if err != nil {
		return nil, err
	}
	return f.hits(windows)
}
