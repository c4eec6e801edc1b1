package search

import (
	"strings"
	"unicode/utf8"

	"ckpt/internal/session/prose"
	"ckpt/internal/store/search/terms"
	"ckpt/internal/store/sqlite"
)

// passage is a row of the index: a message, or a few sentences of a long one.
type passage struct {
	id int64
	Message
	// continues says that it follows on from the passage before.
	continues bool
	language  terms.Language
	// ref is the id of its note or checkpoint.
	ref, route string
}

// joinedColumns are passageColumns in a join with the terms.
const (
	passageColumns = "id, kind, outcome, at, continues, language, ref, route, text"
	joinedColumns  = "id, kind, outcome, at, continues, language, ref, route, passages.text"
)

func passageFields(p *passage) []any {
	return []any{&p.id, (*string)(&p.Kind), (*string)(&p.Outcome), &p.At, &p.continues, (*int)(&p.language), &p.ref, &p.route, &p.Text}
}

// passages reads the first rows of a span, or all if limit is negative.
func (x *Index) passages(in span, limit int) ([]passage, error) {
	return sqlite.Rows(x.DB, passageFields, "SELECT "+passageColumns+" FROM passages WHERE id BETWEEN ? AND ? ORDER BY id LIMIT ?", in.first, in.last, limit)
}

// lastPassages reads the last rows of a span, the last first.
func (x *Index) lastPassages(in span, limit int) ([]passage, error) {
	return sqlite.Rows(x.DB, passageFields, "SELECT "+passageColumns+" FROM passages WHERE id BETWEEN ? AND ? ORDER BY id DESC LIMIT ?", in.first, in.last, limit)
}

func (x *Index) insert(p passage) error {
	fields := passageFields(&p)
	if err := x.Exec("INSERT INTO passages("+passageColumns+") VALUES"+sqlite.Values(fields), fields...); err != nil {
		return err
	}
	return x.Exec("INSERT INTO terms(rowid, text) VALUES(?,?)", p.id, x.stemmer.Terms(p.Text, p.language))
}

// delete leaves the passages' terms in the file until Compact.
func (x *Index) delete(where string, args ...any) error {
	ids, err := sqlite.Column[int64](x.DB, "DELETE FROM passages WHERE "+where+" RETURNING id", args...)
	for i := 0; err == nil && i < len(ids); i++ {
		err = x.Exec("DELETE FROM terms WHERE rowid=?", ids[i])
	}
	return err
}

func (x *Index) deleteSpan(in span) error { return x.delete("id BETWEEN ? AND ?", in.first, in.last) }

// appendTo files messages at the end of a span, and returns the size of their text. A prompt begins an exchange.
func (x *Index) appendTo(in span, ref, route string, messages ...Message) (size int, err error) {
	last, err := x.lastPassages(in, 1)
	next, spoken, languages := in.first, terms.English, terms.Languages(0)
	if len(last) > 0 {
		next, spoken = last[0].id+1, last[0].language
	}
	for _, message := range messages {
		if message.Kind == Prompt || ref != "" {
			next = spanAround(next-1, exchangeShift).last + 1
		}
		p := passage{Message: message, ref: ref, route: route}
		if message.Kind != Command && message.Kind != Output && message.Kind != Edit {
			p.language = terms.Detect(message.Text, spoken)
			spoken, languages = p.language, languages.With(p.language)
		}
		for i, text := range split(message.Text) {
			if err == nil && next > in.last {
				err = errFull
			}
			if err != nil {
				return 0, err
			}
			p.id, p.Text, p.continues = next, text, i > 0
			next, size, err = next+1, size+len(text), x.insert(p)
		}
	}
	if err == nil && languages > terms.Languages(0).With(terms.English) {
		err = x.Exec("UPDATE projects SET languages=languages|? WHERE number=?", int(languages), in.first>>projectShift)
	}
	return size, err
}

// passageLength is the most characters of a passage. Terms that share one are close enough to be shown together.
const passageLength = 600

// split cuts a text into passages that together are the text, between sentences where it can.
func split(text string) (parts []string) {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	for {
		limit := offsetOf(text, passageLength)
		if limit == len(text) {
			return append(parts, text)
		}
		end := 0
		for from := range prose.Bounds(text[:limit]) {
			end = from
		}
		if end < limit/3 {
			end = wordEnd(text, limit)
		}
		parts, text = append(parts, text[:end]), text[end:]
	}
}

// offsetOf returns the size in bytes of a text's first characters.
func offsetOf(text string, characters int) int {
	if len(text) <= characters {
		return len(text)
	}
	at := 0
	for ; characters > 0 && at < len(text); characters-- {
		_, size := utf8.DecodeRuneInString(text[at:])
		at += size
	}
	return at
}

// wordEnd moves a limit back to just after a space or a sign, if one is near.
func wordEnd(text string, limit int) int {
	for _, stops := range []string{" \n\t", ",;/，、"} {
		if at := strings.LastIndexAny(text[limit/2:limit], stops); at >= 0 {
			_, size := utf8.DecodeRuneInString(text[limit/2+at:])
			return limit/2 + at + size
		}
	}
	return limit
}

// eachMessage visits the passages of a span, message by message. visit may change those that it is given.
func (x *Index) eachMessage(in span, visit func([]passage) error) error {
	const batchRows = 500
	var message []passage
	for {
		batch, err := x.passages(in, batchRows)
		if err != nil {
			return err
		}
		for _, p := range batch {
			if !p.continues && len(message) > 0 {
				if err := visit(message); err != nil {
					return err
				}
				message = nil
			}
			message, in.first = append(message, p), p.id+1
		}
		if len(batch) < batchRows {
			break
		}
	}
	if len(message) == 0 {
		return nil
	}
	return visit(message)
}

func textOf(message []passage) string {
	var text strings.Builder
	for _, p := range message {
		text.WriteString(p.Text)
	}
	return text.String()
}
