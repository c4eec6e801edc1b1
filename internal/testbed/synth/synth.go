// Package synth writes transcripts and hook payloads as each client does, from one neutral script.
// It serves tests and benchmarks.
package synth

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ckpt/internal/checkpoint"

	"ckpt/internal/sys/plainjson"
)

// Agents lists the clients that the tests of the engine run for.
func Agents() []string { return []string{"claude", "codex", "gemini"} }

// AllAgents lists the clients whose formats are written.
func AllAgents() []string { return append(Agents(), "opencode", "copilot") }

// Session is one made-up session. Its fields may be changed before the first step.
type Session struct {
	Agent, ID string
	// Dir is the project's folder, and Path the transcript, which exists from the first Append.
	Dir, Path string
	Model     string
	Headless  bool
	// PID is the client's process, for Env.
	PID int
	// At is the time of the next line. Each line moves it on by a millisecond.
	At time.Time

	dialect dialect
	out     bytes.Buffer
	opened  bool
	// tokens is the context size that responses report.
	tokens int
	serial int
	// size is that of all lines before those in out. turns holds where each turn starts, and erased how
	// much of what was written a rewind has left, or -1.
	size, erased int
	turns        []int
}

// dialect writes the lines of one client.
type dialect interface {
	open()
	prompt(text string)
	queue(text string)
	say(text string)
	ask(question, answer string)
	edit(path string)
	run(command, output string, exitCode int)
	read(path, content string)
	tasks(tasks []checkpoint.Task)
	usage()
	inject(text string)
	compact()
	endTurn(interrupted bool)
	rewind(turns int)
}

// New returns a session of the agent in the project dir, with a random id. Its transcript goes where
// the client would put it for a user with this home. It panics on an agent that is not in AllAgents.
func New(agent, home, dir string) *Session {
	s := &Session{Agent: agent, Dir: dir, At: time.Now().UTC(), tokens: 15_000, erased: -1}
	s.ID = fmt.Sprintf("%08x-0000-7000-8000-%012x", rand.Uint32(), rand.Uint64N(1<<48))
	switch agent {
	case "claude":
		s.Model, s.dialect = "claude-opus-5-6", &claude{Session: s, parent: "null"}
		s.Path = filepath.Join(home, ".claude", "projects", "-"+filepath.Base(dir), s.ID+".jsonl")
	case "codex":
		s.Model, s.dialect = "gpt-6.3-astra", &codex{Session: s}
		s.Path = filepath.Join(home, ".codex", "sessions", s.At.Format("2006/01/02/rollout-2006-01-02T15-04-05-")+s.ID+".jsonl")
	case "gemini":
		s.Model, s.dialect = "gemini-2.5-pro", &gemini{Session: s}
		s.Path = filepath.Join(home, ".gemini", "tmp", filepath.Base(dir), "chats", s.At.Format("session-2006-01-02T15-04-")+s.ID[:8]+".jsonl")
	case "opencode":
		s.ID = "ses_" + strings.ReplaceAll(s.ID, "-", "")
		s.Model, s.dialect = "big-pickle", &opencode{Session: s}
		s.Path = filepath.Join(home, ".local", "share", "opencode", "opencode.db#"+s.ID)
	case "copilot":
		s.Model, s.dialect = "claude-sonnet-5", &copilot{Session: s}
		s.Path = filepath.Join(home, ".copilot", "session-state", s.ID, "events.jsonl")
	default:
		panic("synth: unknown agent " + agent)
	}
	return s
}

// Lines returns the lines that the steps add, for a caller that writes them in a way of its own.
func (s *Session) Lines(steps ...Step) []byte {
	s.size, s.out = s.size+s.out.Len(), bytes.Buffer{}
	if !s.opened {
		s.opened = true
		s.dialect.open()
	}
	for _, step := range steps {
		step(s)
	}
	return s.out.Bytes()
}

// Append adds the steps to the transcript.
func (s *Session) Append(steps ...Step) error { return s.Write(s.Lines(steps...)) }

// Write adds bytes to the transcript, creating it and its folder if need be.
func (s *Session) Write(data []byte) error {
	if err := os.MkdirAll(filepath.Dir(s.Path), 0o700); err != nil {
		return err
	}
	erased := s.erased
	s.erased = -1
	if o, ok := s.dialect.(*opencode); ok && strings.HasSuffix(s.Path, "#"+s.ID) {
		return o.store(data, erased)
	}
	file, err := os.OpenFile(s.Path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if erased >= 0 {
		err = os.Truncate(s.Path, int64(erased))
	}
	if c, ok := s.dialect.(*copilot); ok {
		err = errors.Join(err, c.storeTasks())
	}
	_, writeErr := file.Write(data)
	return errors.Join(err, writeErr, file.Close())
}

// beginTurn notes where a turn starts, for erase.
func (s *Session) beginTurn() { s.turns = append(s.turns, s.size+s.out.Len()) }

// erase is the rewind of a client that deletes the last turns from its transcript.
func (s *Session) erase(turns int) {
	kept := max(len(s.turns)-turns, 0)
	if kept == len(s.turns) {
		return
	}
	end := s.turns[kept]
	if s.turns = s.turns[:kept]; end < s.size {
		s.size, s.erased = end, end
	}
	s.out.Truncate(end - s.size)
}

// line writes one line. Every %s in format takes JSON, and so a string must go through quote.
func (s *Session) line(format string, args ...any) {
	fmt.Fprintf(&s.out, format+"\n", args...)
}

// stamp returns the quoted time of the next line.
func (s *Session) stamp() string {
	s.At = s.At.Add(time.Millisecond)
	return s.At.UTC().Format(`"2006-01-02T15:04:05.000Z"`)
}

// newID returns a quoted id that is unique in the session.
func (s *Session) newID(prefix string) string {
	s.serial++
	return fmt.Sprintf(`"%s%08x-0000-4000-8000-%s"`, prefix, s.serial, s.ID[max(len(s.ID)-4, 0):]+"00000000")
}

func (s *Session) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Dir, path)
}

// quote returns a JSON string. The clients leave angle brackets as they are.
func quote(text string) string {
	quoted, _ := plainjson.Encode(text, "", "") // A string always encodes.
	return quoted
}

// taskList returns a JSON array of the tasks, with each title under titleKey.
func taskList(tasks []checkpoint.Task, titleKey string) string {
	var entries []string
	for _, task := range tasks {
		entries = append(entries, fmt.Sprintf(`{%q:%s,"status":%q}`, titleKey, quote(task.Title), task.Status))
	}
	return "[" + strings.Join(entries, ",") + "]"
}
