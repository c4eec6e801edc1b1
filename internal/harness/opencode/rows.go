package opencode

import (
	"cmp"
	"hash/crc32"
	"io"
	"strconv"

	"github.com/tidwall/gjson"

	"ckpt/internal/harness"
	"ckpt/internal/harness/clientdb"
	"ckpt/internal/harness/record"
	"ckpt/internal/transcript/tail"
)

// The client changes its rows in place, but only those of the response that it is writing. So a session
// is read part by part, up to the first of that response's parts that is not finished.

// place is a message's position in its session.
type place struct {
	created int64
	id      string
}

func (p place) before(other place) bool {
	return cmp.Or(cmp.Compare(p.created, other.created), cmp.Compare(p.id, other.id)) < 0
}

// rows gives each part as a line: a message as `opencode export` prints it, with that one part, the
// time at which it was added, and the session.
type rows struct {
	db    *clientdb.DB
	parts clientdb.Rows
	// session is the JSON of the session's own facts.
	session []byte
	// open is the response that is being written, and undone the first message that /undo has taken back. Each may be zero.
	open, undone place

	ended bool
	line  []byte
}

// Rows implements harness.Database.
func (Agent) Rows(source harness.Source, after harness.Row) (harness.Rows, error) {
	database, session, _ := split(source.Path)
	r := &rows{db: clientdb.Open(database)}
	r.survey(session)
	from, part, found := r.find(session, after)
	r.parts = r.db.Query(`
		SELECT m.time_created, m.id, m.data, p.rowid, p.id, p.time_created, p.data FROM message m JOIN part p ON p.message_id = m.id
		WHERE m.session_id = ?1 AND (m.time_created, m.id) >= (?2, ?3) AND (m.id != ?3 OR p.id > ?4)
		ORDER BY m.time_created, m.id, p.id`, session, from.created, from.id, part)
	if err := r.db.Err(); err != nil || !found {
		r.Close()
		return nil, cmp.Or(err, tail.ErrChanged)
	}
	return r, nil
}

func (r *rows) survey(session string) {
	facts := r.db.Query(`
		SELECT s.directory, coalesce(s.permission, 'null'), m.time_created, m.id
		FROM session s LEFT JOIN message m ON m.id = s.revert ->> 'messageID' WHERE s.id = ?`, session)
	if r.session = []byte("null"); facts.Next() {
		r.session = gjson.AppendJSONString([]byte(`{"directory":`), facts.Text(0))
		r.session = append(r.session, `,"permission":`+facts.Text(1)+"}"...)
		r.undone = place{facts.Int(2), facts.Text(3)}
	}
	// An earlier response that never ended belongs to a client that was killed.
	for last := r.db.Query("SELECT time_created, id, data FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC", session); last.Next(); {
		if info := record.Line(last.Bytes(2)); info.Member("role").Text() == "assistant" {
			if !info.Get("time.completed").Present() {
				r.open = place{last.Int(0), last.Text(1)}
			}
			return
		}
	}
}

// find returns the message and the id of the part that was read last, if that still stands.
func (r *rows) find(session string, row harness.Row) (message place, part string, found bool) {
	if row == (harness.Row{}) {
		return place{}, "", true
	}
	last := r.db.Query(`
		SELECT m.time_created, m.id, p.id FROM part p JOIN message m ON m.id = p.message_id
		WHERE p.rowid = ? AND m.session_id = ?`, row.Number, session)
	if !last.Next() {
		return place{}, "", false
	}
	message = place{last.Int(0), last.Text(1)}
	return message, last.Text(2), crc32.ChecksumIEEE(last.Bytes(2)) == row.Sum && !r.isUndone(message)
}

func (r *rows) isUndone(message place) bool { return r.undone.id != "" && !message.before(r.undone) }

func (r *rows) Next() ([]byte, harness.Row, error) {
	for !r.ended && r.parts.Next() {
		message, part := place{r.parts.Int(0), r.parts.Text(1)}, record.Line(r.parts.Bytes(6))
		if r.isUndone(message) || r.open.id != "" && r.open.before(message) || message == r.open && !isFinished(part) {
			break
		}
		// A prompt that is sent as a response begins is stored a moment later, but sorts before it.
		// The cursor must not pass it on a part that says nothing.
		if part.Member("type").Text() == "step-start" {
			continue
		}
		r.line = strconv.AppendInt(append(r.line[:0], `{"at":`...), r.parts.Int(5), 10)
		r.line = append(append(r.line, `,"session":`...), r.session...)
		r.line = append(append(r.line, `,"parts":[`...), part...)
		r.line = append(append(append(r.line, `],"info":`...), r.parts.Bytes(2)...), '}')
		return r.line, harness.Row{Number: r.parts.Int(3), Sum: crc32.ChecksumIEEE(r.parts.Bytes(4))}, nil
	}
	r.ended = true
	return nil, harness.Row{}, cmp.Or(r.db.Err(), io.EOF)
}

func (r *rows) Close() { r.db.Close() }

func isFinished(part record.Value) bool {
	switch part.Member("type").Text() {
	case "tool":
		status := part.Get("state.status").Text()
		return status != "pending" && status != "running"
	case "text":
		return part.Get("time.end").Present()
	}
	return true
}
