package copilot

import (
	"path/filepath"
	"strconv"
	"strings"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
	"ckpt/internal/sys/process"
	"ckpt/internal/sys/textfile"
)

const (
	folder         = ".copilot"
	homeVariable   = "COPILOT_HOME"
	transcriptName = "events.jsonl"
)

// sessionsFolder returns the folder that has one for each session, named by its id.
func sessionsFolder(getenv harness.Getenv) (string, error) {
	home, err := record.Home(getenv, homeVariable, folder)
	return filepath.Join(home, "session-state"), err
}

// holder returns the process that has a session open, or 0. One that was killed leaves its lock behind.
func holder(dir string) int {
	for _, lock := range record.Find(dir, "inuse.*.lock") {
		number := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(lock), "inuse."), ".lock")
		if pid, _ := strconv.Atoi(number); pid > 0 && process.Alive(pid, "") {
			return pid
		}
	}
	return 0
}

// startedByCLI tells a session of the command line from one of an editor or app that embeds the client.
func startedByCLI(dir string) bool {
	text, _ := textfile.Read(filepath.Join(dir, "workspace.yaml"))
	return strings.Contains(text, "\nclient_name: github/cli\n")
}

// rootSession returns the session of a subagent, whose parent may itself be a subagent and then has no folder.
func rootSession(sessions string, signal *harness.Signal) string {
	if signal.Transcript != "" {
		return filepath.Base(filepath.Dir(signal.Transcript))
	}
	if exists, _ := record.Exists(filepath.Join(sessions, signal.Session)); !exists {
		if held := record.Find(sessions, "*/inuse."+strconv.Itoa(signal.PID)+".lock"); len(held) == 1 {
			return filepath.Base(filepath.Dir(held[0]))
		}
	}
	return signal.Session
}

// Recognises implements harness.Agent.
func (Agent) Recognises(line []byte) bool {
	row := record.Line(line)
	return row.Member("type").Text() == "session.start" && row.Get("data.copilotVersion").Present()
}

// Sources implements harness.Agent. Subagents write to their session's file.
func (Agent) Sources(path string) ([]harness.Source, error) {
	if exists, err := record.Exists(path); !exists {
		return nil, err
	}
	return []harness.Source{{Key: "main", Path: path}}, nil
}

// SessionsOf implements harness.Agent.
func (Agent) SessionsOf(path string) []string {
	return []string{filepath.Base(filepath.Dir(path)), record.First(path, "data.sessionId")}
}

// History implements harness.Agent.
func (Agent) History(getenv harness.Getenv) ([]harness.Recorded, error) {
	dir, err := sessionsFolder(getenv)
	if err != nil {
		return nil, err
	}
	var sessions []harness.Recorded
	for _, path := range record.Find(dir, "*/"+transcriptName) {
		sessions = append(sessions, harness.Recorded{Session: filepath.Base(filepath.Dir(path)), Path: path})
	}
	return sessions, nil
}
