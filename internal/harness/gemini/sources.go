package gemini

import (
	"cmp"
	"math"
	"path/filepath"
	"strings"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
	"ckpt/internal/sys/textfile"
	"ckpt/internal/transcript/tail"
)

// Recognises implements harness.Agent.
func (Agent) Recognises(line []byte) bool {
	// With sorted keys, a document's messages come between lastUpdated and projectHash.
	return record.Line(line).Member("projectHash").Present() ||
		record.DocumentMember(line, "projectHash") != "" || !record.DocumentMember(line, "lastUpdated").Time().IsZero()
}

// Sources implements harness.Agent. Subagents write in a folder named for the session.
func (Agent) Sources(path string) ([]harness.Source, error) {
	// Resuming an older release's document copies it to a log, which takes over.
	if exists, _ := record.Exists(path + "l"); exists && strings.HasSuffix(path, ".json") {
		path += "l"
	}
	if exists, err := record.Exists(path); !exists {
		return nil, err
	}
	sources := []harness.Source{{Key: "main", Path: path}}
	id, err := sessionID(path)
	if id == "" || !filepath.IsLocal(id) || filepath.Base(id) != id || id == "." {
		return sources, err
	}
	for _, file := range record.Find(filepath.Join(filepath.Dir(path), id), "*.jsonl") {
		sources = append(sources, harness.Source{Key: filepath.Base(file), Path: file, Subagent: true})
	}
	return sources, nil
}

// sessionID reads a log's header, or a member of a document: the first, unless its keys were sorted.
func sessionID(path string) (id string, err error) {
	lines := 2
	if strings.HasSuffix(path, ".json") {
		lines = math.MaxInt
	}
	_, err = tail.Search(path, lines, func(line []byte) bool {
		id = strings.Clone(cmp.Or(record.Line(line).Member("sessionId"), record.DocumentMember(line, "sessionId")).Text())
		return id != ""
	})
	return id, err
}

// projectOf returns the folder that the client has noted beside a session's transcripts, or "".
func projectOf(source harness.Source) string {
	chats := filepath.Dir(source.Path)
	if source.Subagent {
		chats = filepath.Dir(chats)
	}
	root, _ := textfile.Read(filepath.Join(chats, "..", ".project_root"))
	return strings.TrimSpace(root)
}

// SessionsOf implements harness.Agent.
func (Agent) SessionsOf(path string) []string {
	id, _ := sessionID(path)
	return []string{id}
}

// History implements harness.Agent.
func (Agent) History(getenv harness.Getenv) ([]harness.Recorded, error) {
	// The variable stands in for the user's home, not for the client's folder in it.
	home, err := record.Home(getenv, "GEMINI_CLI_HOME", "")
	if err != nil {
		return nil, err
	}
	var sessions []harness.Recorded
	listed := map[string]bool{}
	for _, path := range record.Find(home, ".gemini/tmp/*/chats/session-*.json*") {
		if !strings.HasSuffix(path, ".json") && !strings.HasSuffix(path, ".jsonl") {
			continue
		}
		// A later file with the same id is a resume's stub, or the log that Sources finds by itself.
		if id, _ := sessionID(path); id != "" && !listed[id] {
			listed[id] = true
			sessions = append(sessions, harness.Recorded{Session: id, Path: path})
		}
	}
	return sessions, nil
}
