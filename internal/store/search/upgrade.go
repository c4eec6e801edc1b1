package search

import (
	"errors"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/sqlite"
)

// Release 0.1.0 kept prompts, replies and commands as documents. They become the upgraded part of their
// sessions. Transcripts are then read again, for the errors and edits that it left out, and replace
// as much of that part as they still hold.

// document is a row of that index.
type document struct {
	id int64
	Message
	ref, project, session, agent, route string
}

// upgrade works in short transactions, so that it goes on where a killed process stopped.
func (x *Index) upgrade() error {
	for more := true; more; sqlite.Yield() {
		err := x.Transact(func() error {
			if version, err := x.Version(); err != nil || version == len(schema()) {
				more = false // Another process has finished.
				return err
			}
			documents, err := x.oldDocuments()
			if more = len(documents) > 0; err != nil || !more {
				return errors.Join(err, x.upgradeEmptySessions())
			}
			for i := 0; err == nil && i < len(documents); i++ {
				err = x.upgradeDocument(documents[i])
			}
			return errors.Join(err, x.Exec("DELETE FROM documents WHERE id<=?", documents[len(documents)-1].id))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// oldDocuments returns the next documents, with the pieces of a long message joined again.
func (x *Index) oldDocuments() ([]document, error) {
	const batchRows, pieceBytes = 1000, 1200
	rows, err := sqlite.Rows(x.DB, func(d *document) []any {
		return []any{&d.id, (*string)(&d.Kind), &d.At, &d.Text, &d.ref, &d.project, &d.session, &d.agent, &d.route}
	}, `SELECT documents.id, kind, at, text, ref, iif(kind='note', documents.project, shelves.project), session, agent, route
		FROM documents LEFT JOIN shelves ON shelves.id=(documents.id>>32)&0xffffff ORDER BY documents.id LIMIT ?`, batchRows)
	var documents []document
	for i, d := range rows {
		d.Text = strings.ReplaceAll(d.Text, "\x1f", "") // It parted the characters of Chinese and the like.
		if last := len(documents) - 1; last >= 0 && len(rows[i-1].Text) >= pieceBytes && rows[i-1].ref == d.ref && rows[i-1].Kind == d.Kind && rows[i-1].At.Equal(d.At) {
			d.Text, documents = documents[last].Text+d.Text, documents[:last]
		}
		documents = append(documents, d)
	}
	return documents, err
}

func (x *Index) upgradeDocument(d document) error {
	switch d.Kind {
	case Note:
		return x.PutNote(d.ref, d.project, d.route, d.Text, d.At)
	case Checkpoint:
		meta := checkpoint.Meta{ID: d.ref, Session: d.session, Agent: d.agent, Created: d.At, Place: checkpoint.Place{Project: d.project, Route: d.route}}
		return x.AddCheckpoint(meta, []string{d.Text})
	}
	first, err := x.enterSession(Session{ID: d.session, Project: d.project, Agent: d.agent, Route: d.route, Active: d.At})
	if err != nil {
		return err
	}
	size, err := x.appendTo(upgraded.of(first), "", d.route, d.Message)
	// The empty cursor has the transcript read from its start.
	return errors.Join(err, x.Exec("UPDATE sessions SET bytes=bytes+?, spoke=1, active=max(active, ?), cursor='' WHERE first=?", size, d.At, first))
}

// upgradeEmptySessions keeps the cursors of sessions whose text a quota took, or it would come back.
func (x *Index) upgradeEmptySessions() error {
	type cursor struct {
		Session
		position []byte
	}
	empty, err := sqlite.Rows(x.DB, func(c *cursor) []any { return []any{&c.ID, &c.Project, &c.Active, &c.position} },
		"DELETE FROM cursors WHERE bytes=0 RETURNING session, project, active, cursor")
	for i := 0; err == nil && i < len(empty); i++ {
		var first int64
		if first, err = x.enterSession(empty[i].Session); err == nil {
			err = x.Exec("UPDATE sessions SET cursor=?, active=? WHERE first=?", empty[i].position, empty[i].Active, first)
		}
	}
	return err
}

// replaceUpgraded removes the upgraded text from the time that a session's transcript has been found to hold.
func (x *Index) replaceUpgraded(first int64) (replaced bool, err error) {
	old, read := upgraded.of(first), conversation.of(first)
	if left, err := x.passages(old, 1); len(left) == 0 {
		return false, err
	}
	return true, x.delete(`id BETWEEN ?1 AND ?2 AND at BETWEEN (SELECT min(at) FROM passages WHERE id BETWEEN ?3 AND ?4)
		AND (SELECT max(at) FROM passages WHERE id BETWEEN ?3 AND ?4)`, old.first, old.last, read.first, read.last)
}
