package index

// Schema is a list of migrations. A released step is never changed; a new one is appended.
// It is parsed by every hook call, and each of its indexes costs a page per save.
// Times are nanoseconds since 1970, or 0.
func Schema() []string {
	return []string{`
CREATE TABLE facts(name TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE sessions(id TEXT PRIMARY KEY, agent, project, tree, route, agent_type, agent_id, transcript, parent,
  pid, headless, started, active, ended, end_cause, tokens, compacts_at, version, indexed DEFAULT 0, ledger);
CREATE INDEX sessions_active ON sessions(active);
CREATE INDEX sessions_project ON sessions(project, active);
CREATE INDEX sessions_tree ON sessions(tree, active);
CREATE INDEX sessions_open ON sessions(active, tree, pid, id, ended) WHERE ended=0;
CREATE INDEX sessions_pid ON sessions(pid, active) WHERE pid<>0;
CREATE INDEX sessions_unindexed ON sessions(project) WHERE indexed<>version;
CREATE TABLE states(session TEXT PRIMARY KEY, state);
CREATE TABLE checkpoints(id TEXT PRIMARY KEY, session, agent, project, tree, route, agent_type, agent_id, workflow, cause,
  created, tokens, consumed, compactions, summary, headless, pulled_from, pins, bytes, indexed DEFAULT 0);
CREATE INDEX checkpoints_suffix ON checkpoints(substr(id, -6));
CREATE INDEX checkpoints_created ON checkpoints(created);
CREATE INDEX checkpoints_project ON checkpoints(project, created);
CREATE INDEX checkpoints_tree ON checkpoints(tree, created);
CREATE INDEX checkpoints_route ON checkpoints(tree, route, headless, created);
CREATE INDEX checkpoints_session ON checkpoints(session, created);
CREATE INDEX checkpoints_agent ON checkpoints(agent_id, created) WHERE agent_id<>'';
CREATE INDEX checkpoints_workflow ON checkpoints(workflow, created) WHERE workflow<>'';
CREATE INDEX checkpoints_unindexed ON checkpoints(session) WHERE indexed=0;
CREATE TABLE notes(id TEXT PRIMARY KEY, project, route, category, text, example, tags, critical, origin, source,
  uses, created, updated, revision, wording, indexed DEFAULT 0);
CREATE INDEX notes_wording ON notes(project, wording);
CREATE INDEX notes_pinned ON notes(project) WHERE critical=1;
CREATE INDEX notes_unindexed ON notes(id) WHERE indexed=0;
CREATE TABLE tombstones(kind, project, id, at, fingerprint, untrusted, erased DEFAULT 0, PRIMARY KEY(kind, id, project)) WITHOUT ROWID;
CREATE INDEX tombstones_project ON tombstones(project, kind)`,
		// From here on, created is the time by which a checkpoint sorts, and dated the one that it shows.
		`ALTER TABLE checkpoints ADD dated; ALTER TABLE checkpoints ADD trusted DEFAULT 0`,
		// Transcripts are read again, since the search index now takes more from them.
		`UPDATE sessions SET indexed=0; DROP INDEX tombstones_project; CREATE INDEX tombstones_project ON tombstones(project, at);
CREATE INDEX tombstones_unerased ON tombstones(project) WHERE erased=0`,
		// What was saved before there were pieces of work has one for each session.
		`ALTER TABLE checkpoints ADD work; ALTER TABLE checkpoints ADD replaces; ALTER TABLE checkpoints ADD replaces_after;
ALTER TABLE checkpoints ADD title DEFAULT '';
ALTER TABLE checkpoints ADD branch DEFAULT ''; ALTER TABLE checkpoints ADD stage DEFAULT ''; ALTER TABLE checkpoints ADD awaits DEFAULT 0;
UPDATE checkpoints SET work=session;
CREATE INDEX checkpoints_work ON checkpoints(work, created);
CREATE TABLE work(work_id TEXT PRIMARY KEY, latest, in_project, on_branch, scripted, listed, saved) WITHOUT ROWID;
INSERT INTO work SELECT work, id, project, '', headless, NOT (headless AND route='default'), max(created) FROM checkpoints
  WHERE NOT (headless AND agent='manual' AND cause IN ('risky', 'rewind')) GROUP BY work;
CREATE INDEX work_project ON work(in_project, listed, saved);
CREATE INDEX work_branch ON work(in_project, on_branch, scripted, saved)`,
		`ALTER TABLE notes ADD force DEFAULT ''; ALTER TABLE notes ADD force_at DEFAULT 0; ALTER TABLE notes ADD session DEFAULT '';
DROP INDEX notes_pinned; CREATE INDEX notes_binding ON notes(project) WHERE (critical=1 OR force<>'')`,
	}
}
