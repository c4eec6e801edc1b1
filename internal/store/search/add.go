package search

import (
	"errors"
	"strings"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store/sqlite"
)

// The calls that change the index expect a transaction to be open.

// Cursor returns where the indexing of a session stopped, or nil.
func (x *Index) Cursor(project, session string) ([]byte, error) {
	first, err := x.session(project, session)
	if first == 0 {
		return nil, err
	}
	return sqlite.One[[]byte](x.DB, "SELECT cursor FROM sessions WHERE first=?", first)
}

// Add appends to a session's conversation and moves its cursor. With restart, what its transcript gave before goes first.
func (x *Index) Add(s Session, cursor []byte, restart bool, messages []Message) error {
	first, err := x.enterSession(s)
	if err == nil && restart {
		err = x.deleteSpan(conversation.of(first))
	}
	if err != nil {
		return err
	}
	size, err := x.appendTo(conversation.of(first), "", s.Route, messages...)
	if err != nil {
		return err
	}
	if err := x.Exec("UPDATE sessions SET agent=?, active=?, bytes=bytes+?, spoke=spoke OR ?, cursor=? WHERE first=?", s.Agent, s.Active, size, size > 0, cursor, first); err != nil {
		return err
	}
	if replaced, err := x.replaceUpgraded(first); err != nil || !replaced && !restart {
		return err
	}
	return x.Exec("UPDATE sessions SET bytes=(SELECT coalesce(sum(octet_length(text)), 0) FROM passages WHERE id BETWEEN ?1 AND ?2) WHERE first=?1", first, talk(first).last)
}

// Spoke reports whether a session's conversation has ever been indexed.
func (x *Index) Spoke(project, session string) (bool, error) {
	return sqlite.One[bool](x.DB, "SELECT max(spoke)"+fromSessions+" WHERE id=? AND path=?", session, project)
}

// CheckpointLines returns the lines that are indexed for a session's checkpoints.
func (x *Index) CheckpointLines(project, session string) (map[string]bool, error) {
	lines := map[string]bool{"": true}
	first, err := x.session(project, session)
	if first == 0 {
		return lines, err
	}
	return lines, x.eachMessage(checkpoints.of(first), func(message []passage) error {
		for line := range strings.SplitSeq(textOf(message), "\n") {
			lines[line] = true
		}
		return nil
	})
}

// AddCheckpoint indexes some lines of a checkpoint.
func (x *Index) AddCheckpoint(meta checkpoint.Meta, lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	first, err := x.enterSession(Session{ID: meta.Session, Project: meta.Project, Agent: meta.Agent, Route: meta.Route, Active: meta.Created})
	if err == nil {
		_, err = x.appendTo(checkpoints.of(first), meta.ID, meta.Route, Message{Kind: Checkpoint, At: meta.Created, Text: strings.Join(lines, "\n")})
	}
	return err
}

// PutNote indexes a note's text, in place of any that it had.
func (x *Index) PutNote(id, project, route, text string, at time.Time) error {
	in, err := x.enterProject(project)
	if err = errors.Join(err, x.Delete(id)); err == nil {
		_, err = x.appendTo(notesOf(in), id, route, Message{Kind: Note, At: at, Text: text})
	}
	return err
}

// Move files a project's text under another path, beside what is there.
func (x *Index) Move(from, to string) error {
	return x.Exec("UPDATE projects SET path=? WHERE path=?", to, from)
}
