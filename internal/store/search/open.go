package search

import (
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/sqlite"
	"ckpt/internal/store/storeerr"
)

// Excerpt is a stretch of a session's conversation.
type Excerpt struct {
	Session Session `json:"-"`
	// At is the time of the place that was opened.
	At time.Time `json:"at"`
	// Request began the exchange, and is set if it lies before the Messages.
	Request  *Entry  `json:"request,omitempty"`
	Messages []Entry `json:"messages"`
	// Earlier and Later are the ids that open what lies beyond each end, if anything does.
	Earlier string `json:"earlier,omitempty"`
	Later   string `json:"later,omitempty"`
}

// Entry is a message, or as much of it as an excerpt has room for.
type Entry struct {
	ID string `json:"id"`
	Message
	Speaker string `json:"speaker"`
	// Opened marks the one that was asked for.
	Opened bool `json:"opened,omitempty"`
}

// Around returns about so many characters of the conversation around a hit, which must be in the project if one is given.
func (x *Index) Around(project, id string, length int) (Excerpt, error) {
	s, at, err := x.resolve(project, id)
	if err != nil {
		return Excerpt{}, err
	}
	return x.excerpt(s, at, length)
}

// Ending is Around for the end of the session whose id starts with a text.
func (x *Index) Ending(project, session string, length int) (Excerpt, error) {
	found, err := x.sessions("id BETWEEN ?1 AND ?1||'~' AND ?2 IN ('', path) AND bytes>0 ORDER BY id LIMIT 2", session, project)
	switch {
	case err != nil:
		return Excerpt{}, err
	case len(found) == 0:
		return Excerpt{}, fmt.Errorf("session %.80q: %w", session, storeerr.ErrNotFound)
	case len(found) > 1 && found[0].ID != session && found[0].ID != found[1].ID:
		return Excerpt{}, fmt.Errorf("session %q is %w: it could be %s or %s; give more of the id", session, storeerr.ErrAmbiguous, found[0].ID, found[1].ID)
	}
	return x.excerpt(found[0].Session, talk(found[0].first).last, length)
}

func (x *Index) excerpt(s Session, at int64, length int) (Excerpt, error) {
	whole, rows := talk(sessionOf(at)), length/labelLength+2
	before, err := x.lastPassages(span{whole.first, at - 1}, rows)
	if err != nil {
		return Excerpt{}, err
	}
	after, err := x.passages(span{at, whole.last}, rows)
	if err != nil {
		return Excerpt{}, err
	}
	_, used := take(after, length*2/3)
	back, used := take(before, max(length-used, length/3))
	ahead, _ := take(after, max(length-used, length*2/3, 1))
	shown := slices.Clone(before[:back])
	slices.Reverse(shown)
	shown = append(shown, after[:ahead]...)
	e := Excerpt{Session: s, Messages: entries(s, shown, at, ahead < len(after) && after[ahead].continues)}
	if len(shown) > 0 {
		e.At = shown[min(back, len(shown)-1)].At
	}
	// Each link leads as far on as it can without a gap between its excerpt and this one.
	if far, _ := take(before[back:], length*2/3); back < len(before) {
		e.Earlier = publicID(s.ID, before[back+max(far-2, 0)].id)
	}
	if far, _ := take(after[ahead:], length/3); ahead < len(after) {
		e.Later = publicID(s.ID, after[ahead+max(far-1, 0)].id)
	}
	request, err := x.request(at)
	if len(request) > 0 && len(shown) > 0 && request[0].id < shown[0].id {
		e.Request = &entries(s, request[:1], -1, len(request) > 1)[0]
	}
	return e, err
}

// labelLength is about what a message takes beyond its text.
const labelLength = 20

// take counts the passages that it takes to reach a length, and their characters.
func take(from []passage, length int) (count, used int) {
	for ; count < len(from) && used < length; count++ {
		used += utf8.RuneCountInString(from[count].Text) + labelLength
	}
	return count, used
}

// entries joins passages into messages, and marks where the first and the last are cut.
func entries(s Session, passages []passage, opened int64, goesOn bool) (all []Entry) {
	for _, p := range passages {
		if p.continues && len(all) > 0 {
			all[len(all)-1].Text += p.Text
		} else {
			if p.continues {
				p.Text = checkpoint.Gap + " " + p.Text
			}
			all = append(all, Entry{ID: publicID(s.ID, p.id), Message: p.Message, Speaker: p.Kind.Speaker()})
		}
		all[len(all)-1].Opened = all[len(all)-1].Opened || p.id == opened
	}
	if goesOn {
		all[len(all)-1].Text += checkpoint.Gap
	}
	return all
}

// request returns the start of the latest prompt up to a passage.
func (x *Index) request(id int64) ([]passage, error) {
	start, err := sqlite.One[int64](x.DB, "SELECT id FROM passages WHERE id BETWEEN ? AND ? AND kind=? AND NOT continues ORDER BY id DESC LIMIT 1", sessionOf(id), id, string(Prompt))
	if start == 0 {
		return nil, err
	}
	found, err := x.passages(span{start, start + 1}, 2)
	return slices.DeleteFunc(found, func(p passage) bool { return p.id > start && !p.continues }), err
}
