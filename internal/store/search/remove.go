package search

import (
	"errors"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/sqlite"
)

// Delete removes the text of a note or a checkpoint.
func (x *Index) Delete(id string) error { return x.delete("ref<>'' AND ref=?", id) }

// DeleteCheckpoints removes the text of a session's checkpoints.
func (x *Index) DeleteCheckpoints(session string) error {
	return x.inSession(session, func(first int64) error { return x.deleteSpan(checkpoints.of(first)) })
}

// DeleteConversation keeps the session's cursor, so that the text is not indexed again.
func (x *Index) DeleteConversation(session string) error {
	return x.inSession(session, func(first int64) error {
		return errors.Join(x.deleteSpan(talk(first)), x.Exec("UPDATE sessions SET bytes=0 WHERE first=?", first))
	})
}

// CloseSession removes a session's conversation and cursor. Only the text of its checkpoints stays.
func (x *Index) CloseSession(session string) error {
	return x.inSession(session, func(first int64) error {
		return errors.Join(x.deleteSpan(talk(first)), x.Exec("UPDATE sessions SET bytes=0, cursor=NULL WHERE first=?", first),
			x.Exec("DELETE FROM sessions WHERE first=?1 AND NOT EXISTS (SELECT 1 FROM passages WHERE id BETWEEN ?1 AND ?2)", first, checkpoints.of(first).last))
	})
}

func (x *Index) inSession(session string, do func(first int64) error) error {
	found, err := sqlite.Column[int64](x.DB, "SELECT first FROM sessions WHERE id=?", session)
	for i := 0; err == nil && i < len(found); i++ {
		err = do(found[i])
	}
	return err
}

// Checkpoints returns the ids of the checkpoints that have text.
func (x *Index) Checkpoints() ([]string, error) {
	return sqlite.Column[string](x.DB, "SELECT DISTINCT ref FROM passages WHERE ref<>'' AND kind=?", string(Checkpoint))
}

// Compact rewrites the terms without those of deleted text, and drops the names of what has no text left.
func (x *Index) Compact() error {
	return x.Transact(func() error {
		return errors.Join(
			x.Exec("DELETE FROM sessions WHERE cursor IS NULL AND NOT EXISTS (SELECT 1 FROM passages WHERE passages.id BETWEEN first AND first+?)", 1<<sessionShift-1),
			x.Exec(`DELETE FROM projects WHERE NOT EXISTS (SELECT 1 FROM sessions WHERE first BETWEEN number<<?1 AND ((number+1)<<?1)-1)
				AND NOT EXISTS (SELECT 1 FROM passages WHERE id BETWEEN number<<?1 AND ((number+1)<<?1)-1)`, projectShift),
			x.Script("INSERT INTO terms(terms) VALUES('optimize')"))
	})
}

// Texts visits each whole message in a project's sessions and checkpoints.
func (x *Index) Texts(project string, visit func(Message)) error {
	return x.eachSession(project, func(s storedSession) error {
		return x.eachMessage(spanAround(s.first, sessionShift), func(message []passage) error {
			whole := message[0].Message
			whole.Text = textOf(message)
			visit(whole)
			return nil
		})
	})
}

// Rewrite changes each message in a project's sessions and checkpoints. It is given whole, since what is
// to be cut may lie across two passages.
func (x *Index) Rewrite(project string, change func(string) string) error {
	return x.eachSession(project, func(s storedSession) error {
		return x.eachMessage(spanAround(s.first, sessionShift), func(message []passage) error {
			before := textOf(message)
			if after := change(before); after != before {
				return x.replace(message, after)
			}
			return nil
		})
	})
}

// replace gives a message's ids another text.
func (x *Index) replace(message []passage, text string) error {
	err := x.deleteSpan(span{message[0].id, message[len(message)-1].id})
	parts := split(text)
	for i := 0; err == nil && i < min(len(parts), len(message)); i++ {
		if message[i].Text = parts[i]; i == len(message)-1 {
			message[i].Text = strings.Join(parts[i:], "")
		}
		err = x.insert(message[i])
	}
	return err
}

// Sizes gives each session that has been indexed its share of the database, up to a few times the length of its text.
func (x *Index) Sizes() ([]checkpoint.StoredSession, error) {
	return sqlite.Rows(x.DB, func(h *checkpoint.StoredSession) []any { return []any{&h.ID, &h.Project, &h.Active, &h.TextBytes} },
		"SELECT id, path, active, bytes*(SELECT min(5, 1.0*("+sqlite.UsedBytes+")/max(sum(bytes), 1)) FROM sessions)"+fromSessions+" WHERE cursor IS NOT NULL")
}
