// Package search is the full-text index of sessions, checkpoints and notes. It also holds the text of
// each session, which outlives the transcript. Its caller opens the database and holds the store's lock.
//
// Text is kept as passages of a few sentences. SQLite's FTS5 lists the passages that have a term, and the ranking is done here.
package search

import (
	"errors"
	"time"

	"ckpt/internal/store/search/terms"
	"ckpt/internal/store/sqlite"
)

// Kind says what a text is.
type Kind string

// The kinds. They are stored.
const (
	Prompt Kind = "prompt"
	// Answer is a question of the agent's with the user's reply.
	Answer Kind = "answer"
	Prose  Kind = "prose"
	// Summary is what the client wrote at a compaction.
	Summary Kind = "summary"
	Command Kind = "command"
	// Output is the lines of a command's output that tell its errors or its result.
	Output Kind = "output"
	// Edit is the path of a file that was changed.
	Edit       Kind = "edit"
	Checkpoint Kind = "checkpoint"
	Note       Kind = "note"
)

// Speaker says whose words a text of this kind holds: "user", "agent" or "tool". Notes and checkpoints have none.
func (k Kind) Speaker() string {
	switch k {
	case Prompt, Answer:
		return "user"
	case Output:
		return "tool"
	case Checkpoint, Note:
		return ""
	}
	return "agent"
}

// Outcome is how a command ended, if that is known.
type Outcome string

// The outcomes. They are stored.
const (
	Succeeded   Outcome = "succeeded"
	Failed      Outcome = "failed"
	Interrupted Outcome = "interrupted"
)

// Message is one thing that was said or done in a session.
type Message struct {
	Kind    Kind      `json:"kind"`
	Outcome Outcome   `json:"outcome,omitempty"`
	At      time.Time `json:"at"`
	Text    string    `json:"text"`
}

// Label introduces a message to a reader.
func (m Message) Label() string {
	switch m.Kind {
	case Prompt:
		return "User"
	case Answer:
		return "User answered"
	case Summary:
		return "Agent's summary"
	case Command:
		if m.Outcome == Failed || m.Outcome == Interrupted {
			return "Ran (" + string(m.Outcome) + ")"
		}
		return "Ran"
	case Output:
		return "Tool output"
	case Edit:
		return "Edited"
	}
	return "Agent"
}

// Session is what the index knows of a session.
type Session struct {
	ID, Project, Agent, Route string
	Active                    time.Time
}

// Index is the search index in one database.
type Index struct {
	*sqlite.DB
	stemmer terms.Stemmer
}

// schema is a list of migrations. A released step is never changed.
func schema() []string {
	return []string{`
CREATE TABLE shelves(id INTEGER PRIMARY KEY, project UNIQUE);
CREATE TABLE documents(id INTEGER PRIMARY KEY, kind, ref, project, session, agent, route, category, tags, at, text);
CREATE INDEX documents_session ON documents(session);
CREATE INDEX documents_note ON documents(ref) WHERE kind='note';
CREATE TABLE cursors(session TEXT PRIMARY KEY, project, active, bytes, cursor);
CREATE VIRTUAL TABLE words USING fts5(text, content=documents, content_rowid=id,
  tokenize='porter unicode61 remove_diacritics 2');
INSERT INTO words(words, rank) VALUES('automerge', 8)`, `
DROP TABLE words;
CREATE TABLE projects(number INTEGER PRIMARY KEY, path, languages DEFAULT 0);
CREATE INDEX projects_path ON projects(path);
CREATE TABLE sessions(first INTEGER PRIMARY KEY, id, tag, agent, route, active, bytes DEFAULT 0, spoke DEFAULT 0, cursor);
CREATE INDEX sessions_id ON sessions(id);
CREATE INDEX sessions_tag ON sessions(tag);
CREATE INDEX sessions_size ON sessions(first, bytes);
CREATE TABLE passages(id INTEGER PRIMARY KEY, kind, outcome, at, continues, language, ref, route, text);
CREATE INDEX passages_ref ON passages(ref) WHERE ref<>'';
CREATE VIRTUAL TABLE terms USING fts5(text, content='', contentless_delete=1, detail=none, tokenize=ascii)`,
		// Before this step, upgrade moves the documents into passages.
		`DROP TABLE documents; DROP TABLE cursors; DROP TABLE shelves`,
	}
}

// Current reports whether the index is open, on the file that has its name now.
func (x *Index) Current() bool { return x != nil && x.DB.Current() }

// Close does nothing to a nil Index.
func (x *Index) Close() error {
	if x == nil {
		return nil
	}
	return x.DB.Close()
}

// Create gives an empty database its tables.
func Create(db *sqlite.DB) (*Index, error) { return &Index{DB: db}, db.Migrate(schema()) }

// Open returns the index in a database, which it first upgrades if release 0.1.0 built it.
func Open(db *sqlite.DB) (*Index, error) {
	x, steps := &Index{DB: db}, schema()
	version, err := db.Version()
	if err != nil || version == len(steps) {
		return x, err
	}
	if 0 < version && version < len(steps) {
		if err := errors.Join(db.Migrate(steps[:len(steps)-1]), x.upgrade()); err != nil {
			return x, err
		}
	}
	return x, db.Upgrade(steps)
}
