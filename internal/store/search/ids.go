package search

import (
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"strconv"
	"strings"

	"ckpt/internal/store/search/terms"
	"ckpt/internal/store/sqlite"
)

// A passage's id says where it stands. From the top, its bits count the project, the session, the part
// of the session, the exchange and the passage. FTS5 can skip to a range of ids, so a search never walks
// through other projects, and it can tell from ids alone which matches belong together.
const (
	exchangeShift = 6
	partShift     = exchangeShift + 16
	sessionShift  = partShift + 2
	projectShift  = sessionShift + 22
	maxProjects   = 1 << (63 - projectShift)
)

// part is one of a session's kinds of text.
type part int64

const (
	// upgraded is the conversation as release 0.1.0 indexed it.
	upgraded part = iota
	conversation
	checkpoints
)

// span is a range of ids.
type span struct{ first, last int64 }

// spanAround returns the exchange, part, session or project of an id.
func spanAround(id int64, shift int) span { return span{id >> shift << shift, id | (1<<shift - 1)} }

func (p part) of(session int64) span { return spanAround(session+int64(p)<<partShift, partShift) }

// talk is both parts that hold a session's conversation.
func talk(session int64) span { return span{session, conversation.of(session).last} }

func sessionOf(id int64) int64 { return spanAround(id, sessionShift).first }

// conversationOf returns the passages that give one its context. A note or a checkpoint stands alone.
func conversationOf(id int64) span {
	if in := spanAround(id, partShift); !isNote(id) && in != checkpoints.of(sessionOf(id)) {
		return in
	}
	return spanAround(id, exchangeShift)
}

// notesOf returns where a project's notes are, which is in place of its first session.
func notesOf(project span) span { return spanAround(project.first, sessionShift) }

func isNote(id int64) bool { return id <= notesOf(spanAround(id, projectShift)).last }

var errFull = errors.New("the search index has no number left for new text; delete search.db in the store to have it built again")

// scope is the projects that a search covers.
type scope struct {
	spans     []span
	languages terms.Languages
}

// scope returns the ids of some projects, or of all if none is given. One that was moved onto another has several spans.
func (x *Index) scope(paths ...string) (s scope, err error) {
	type project struct {
		number    int64
		languages int
	}
	fields := func(p *project) []any { return []any{&p.number, &p.languages} }
	var found []project
	if len(paths) == 0 {
		s.spans = []span{{0, 1<<63 - 1}}
		found, err = sqlite.Rows(x.DB, fields, "SELECT DISTINCT 0, languages FROM projects")
	} else {
		found, err = sqlite.Rows(x.DB, fields, "SELECT number, languages FROM projects WHERE path IN (?, ?) ORDER BY number", paths[0], paths[len(paths)-1])
	}
	for _, p := range found {
		if s.languages |= terms.Languages(p.languages); len(paths) > 0 {
			s.spans = append(s.spans, spanAround(p.number<<projectShift, projectShift))
		}
	}
	return s, err
}

// enterProject returns the ids at which a project's new text goes. The global notes have the empty path.
func (x *Index) enterProject(path string) (span, error) {
	number, err := sqlite.One[int64](x.DB, "SELECT max(number) FROM projects WHERE path=?", path)
	if err == nil && number == 0 {
		number, err = sqlite.One[int64](x.DB, "INSERT INTO projects(path) VALUES(?) RETURNING number", path)
	}
	if number >= maxProjects {
		return span{}, errFull
	}
	return spanAround(number<<projectShift, projectShift), err
}

// session returns a session's first id, or 0 if the index does not have it. A pull can bring one session's checkpoints into two projects.
func (x *Index) session(project, id string) (int64, error) {
	return sqlite.One[int64](x.DB, "SELECT first"+fromSessions+" WHERE id=? AND path=? ORDER BY cursor IS NULL LIMIT 1", id, project)
}

// enterSession is session for one that may be new.
func (x *Index) enterSession(s Session) (int64, error) {
	if first, err := x.session(s.Project, s.ID); first != 0 || err != nil {
		return first, err
	}
	project, err := x.enterProject(s.Project)
	if err != nil {
		return 0, err
	}
	first, err := sqlite.One[int64](x.DB, "SELECT max(first) FROM sessions WHERE first BETWEEN ? AND ?", project.first, project.last)
	if err != nil {
		return 0, err
	}
	if first = max(first, project.first) + 1<<sessionShift; first > project.last {
		return 0, errFull
	}
	return first, x.Exec("INSERT INTO sessions(first, id, tag, agent, route, active) VALUES(?,?,?,?,?,?)", first, s.ID, tagOf(s.ID), s.Agent, s.Route, s.Active)
}

// Users know a passage as "m-", its session's tag, "-" and its place in the session. That stays the same when
// the project moves or the index is built again.
const idPrefix = "m-"

// tagOf shortens a session's id. Its start would not do, since Codex's begin with the time.
func tagOf(session string) string {
	sum := sha256.Sum256([]byte(session))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:5]))
}

func publicID(session string, id int64) string {
	// The flipped bit gives the conversation the short numbers.
	return idPrefix + tagOf(session) + "-" + strconv.FormatInt((id-sessionOf(id))^1<<partShift, 36)
}

func parseID(id string) (tag string, offset int64, ok bool) {
	rest, ok := strings.CutPrefix(strings.ToLower(id), idPrefix)
	tag, place, _ := strings.Cut(rest, "-")
	number, err := strconv.ParseUint(place, 36, partShift+1)
	return tag, int64(number) ^ 1<<partShift, ok && err == nil && len(tag) == len(tagOf(""))
}

// IsID reports whether an id has the form of a hit's in a conversation.
func IsID(id string) bool {
	_, _, ok := parseID(id)
	return ok
}
