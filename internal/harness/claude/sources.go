package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
)

const (
	extension      = ".jsonl"
	subagentPrefix = "agent-"
)

// Recognises implements harness.Agent.
func (Agent) Recognises(line []byte) bool {
	row := record.Line(line)
	switch row.Member("type").Text() {
	case "":
		return false
	case "user", "assistant":
		return row.Member("message").Present()
	case "summary":
		return row.Member("leafUuid").Present()
	case "file-history-snapshot":
		return true
	}
	return row.Member("sessionId").Present()
}

// Sources implements harness.Agent. Each subagent writes a file in a folder named for the session.
func (Agent) Sources(path string) ([]harness.Source, error) {
	if exists, err := record.Exists(path); !exists {
		return nil, err
	}
	dir := filepath.Join(strings.TrimSuffix(path, extension), "subagents")
	sources := appendSubagents([]harness.Source{{Key: "main", Path: path}}, dir)
	for _, run := range namesIn(filepath.Join(dir, "workflows")) {
		sources = appendSubagents(sources, filepath.Join(dir, "workflows", run))
	}
	return sources, nil
}

// appendSubagents runs in every hook, on a folder that can hold hundreds. A glob takes twice as long.
func appendSubagents(sources []harness.Source, dir string) []harness.Source {
	names := namesIn(dir)
	sources = slices.Grow(sources, len(names)/2) // Each has a second file, with its description.
	for _, name := range names {
		if key, isTranscript := strings.CutSuffix(name, extension); isTranscript && strings.HasPrefix(key, subagentPrefix) {
			sources = append(sources, harness.Source{Key: key, Path: dir + string(filepath.Separator) + name, Subagent: true})
		}
	}
	return sources
}

// namesIn lists a folder in no order, or returns nothing if there is none.
func namesIn(dir string) []string {
	// Only a folder can be opened by this name, while opening a FIFO would wait for a writer.
	folder, err := os.Open(dir + string(filepath.Separator) + ".")
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	return names
}

// Subagent implements harness.Delegator, for the releases that write subagents beside the sessions.
func (Agent) Subagent(path, key string) (harness.Source, bool) {
	if strings.ContainsAny(key, `/\`) {
		return harness.Source{}, false
	}
	source := harness.Source{Key: key, Path: filepath.Join(filepath.Dir(path), key+extension), Subagent: true}
	exists, _ := record.Exists(source.Path)
	return source, exists
}

// SessionsOf implements harness.Agent. The first rows of a fork, and of a file that was renamed, have another id than its name.
func (Agent) SessionsOf(path string) []string {
	name, _, _ := strings.Cut(filepath.Base(path), extension)
	return []string{name, record.First(path, "sessionId")}
}

// History implements harness.Agent.
func (Agent) History(getenv harness.Getenv) ([]harness.Recorded, error) {
	home, err := record.Home(getenv, "CLAUDE_CONFIG_DIR", ".claude")
	if err != nil {
		return nil, err
	}
	var sessions []harness.Recorded
	for _, path := range record.Find(home, "projects/*/*"+extension) {
		// Older releases keep subagents beside the sessions.
		if id := strings.TrimSuffix(filepath.Base(path), extension); !strings.HasPrefix(id, subagentPrefix) {
			sessions = append(sessions, harness.Recorded{Session: id, Path: path})
		}
	}
	return sessions, nil
}
