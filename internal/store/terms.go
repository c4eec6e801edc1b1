package store

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ckpt/internal/session/prose"
)

// maxTerms is how many different words of a query count.
const maxTerms = 48

// commonWords say nothing about what is sought, and are the most costly to look up.
const commonWords = " a about an and are as at be been but by can could did do does for from had has have how i if in into is it" +
	" its me my of on or our should so than that the their them then there these they this to us was we were what when where" +
	" which who why will with would you your "

// searchPhrases turns a query into FTS5 phrases, in which no character has a meaning of its own.
// What is written without spaces, such as a.go:12, stays one phrase.
func searchPhrases(query string) []string {
	var terms, common []string
	for field := range strings.FieldsSeq(strings.ToLower(query)) {
		for _, phrase := range phrases(field) {
			list := &terms
			if strings.Contains(commonWords, " "+phrase+" ") {
				list = &common
			}
			term := `"` + strings.ReplaceAll(spaced(phrase), `"`, `""`) + `"`
			if len(*list) < maxTerms && !slices.Contains(*list, term) {
				*list = append(*list, term)
			}
		}
	}
	if len(terms) == 0 {
		return common
	}
	return terms
}

// phrases cuts a run of a script without spaces into overlapping pairs, since nothing says where its
// words end, and leaves every other run whole.
func phrases(field string) []string {
	words := prose.Runs(field)
	alone := func(w prose.Run) bool {
		r, _ := utf8.DecodeRuneInString(field[w.Start:])
		return prose.RunsAlone(r)
	}
	var found []string
	for len(words) > 0 {
		run := 1
		for run < len(words) && alone(words[run]) == alone(words[0]) {
			run++
		}
		if run == 1 || !alone(words[0]) {
			found = append(found, field[words[0].Start:words[run-1].End])
		} else {
			for i := range run - 1 {
				found = append(found, field[words[i].Start:words[i+1].End])
			}
		}
		words = words[run:]
	}
	return found
}
