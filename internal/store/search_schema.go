package store

// searchSchema is in a file of its own, so that indexing never holds up a hook.
func searchSchema() []string {
	return []string{`
CREATE TABLE shelves(id INTEGER PRIMARY KEY, project UNIQUE);
CREATE TABLE documents(id INTEGER PRIMARY KEY, kind, ref, project, session, agent, route, category, tags, at, text);
CREATE INDEX documents_session ON documents(session);
CREATE INDEX documents_note ON documents(ref) WHERE kind='note';
CREATE TABLE cursors(session TEXT PRIMARY KEY, project, active, bytes, cursor);
CREATE VIRTUAL TABLE words USING fts5(text, content=documents, content_rowid=id,
  tokenize='porter unicode61 remove_diacritics 2');
INSERT INTO words(words, rank) VALUES('automerge', 8)`}
}
