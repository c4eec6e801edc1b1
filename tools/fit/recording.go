package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"ckpt/internal/harness/agents"
	"ckpt/internal/redact"
	"ckpt/internal/session"
	"ckpt/internal/session/prose"
	"ckpt/internal/session/rank"
	"ckpt/internal/transcript"
)

// recording holds a session's events, which are folded once for each model.
type recording struct{ events []session.Event }

func (r *recording) Apply(e session.Event) { r.events = append(r.events, e) }
func (r *recording) Restart()              { r.events = nil }

// transcripts returns the session's file as it was at each cut.
func (s *sample) transcripts(corpus string) ([][]byte, error) {
	packed, err := os.Open(filepath.Join(corpus, s.Session+".jsonl.gz"))
	if err != nil {
		return nil, err
	}
	defer packed.Close()
	content, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(content)
	var upToCuts [][]byte
	lines, size := 0, 0
	for line := range bytes.Lines(data) {
		if lines, size = lines+1, size+len(line); len(upToCuts) < len(s.Cuts) && s.Cuts[len(upToCuts)].Line == lines {
			upToCuts = append(upToCuts, data[:size])
		}
	}
	if err == nil && len(upToCuts) < len(s.Cuts) {
		err = errors.New("it ends before its last cut")
	}
	return upToCuts, err
}

// record reads the session as ckpt does, from a file that grows from cut to cut.
func (s *sample) record(corpus string) error {
	upToCuts, readErr := s.transcripts(corpus)
	agent, agentErr := agents.Named(s.Agent)
	redactor, redactErr := redact.New(nil)
	file, err := os.CreateTemp("", "fit-*.jsonl")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := errors.Join(readErr, agentErr, redactErr); err != nil {
		return fmt.Errorf("read session %s: %w", s.Session, err)
	}
	var position transcript.Position
	written := 0
	for i, data := range upToCuts {
		_, writeErr := file.Write(data[written:])
		_, err := transcript.Reader{Agent: agent, Clean: redactor.Clean}.Read(file.Name(), &position, s)
		if err = errors.Join(writeErr, err); err != nil {
			return fmt.Errorf("read session %s: %w", s.Session, err)
		}
		written, s.Cuts[i].events = len(data), len(s.events)
	}
	findTerms(s.terms(), strings.ToLower(s.text()))
	return nil
}

// text returns all that a brief could quote, with its Markdown and without.
func (r *recording) text() string {
	var text strings.Builder
	for _, e := range r.events {
		text.WriteString(e.Subject + "\n" + e.Text + "\n" + e.Branch + "\n")
		for _, task := range e.Tasks {
			text.WriteString(task.Title + "\n")
		}
		if e.Kind != session.Command && strings.Contains(e.Text, "**") {
			for _, sentence := range prose.Split(e.Text) {
				text.WriteString(sentence.Text + " ")
			}
		}
	}
	return text.String()
}

// atCuts folds the session with a model, and stops at each cut.
func (s *sample) atCuts(model rank.Model, keepAll bool, visit func(*cut, *session.State)) {
	state, folded := &session.State{}, 0
	state.RankBy(model, keepAll)
	for _, c := range s.Cuts {
		for ; folded < c.events; folded++ {
			state.Apply(s.events[folded])
		}
		visit(c, state)
	}
}

func inParallel(n int, work func(i int) error) error {
	errs, slots := make([]error, n), make(chan struct{}, runtime.NumCPU())
	var group sync.WaitGroup
	for i := range n {
		slots <- struct{}{}
		group.Go(func() {
			errs[i] = work(i)
			<-slots
		})
	}
	group.Wait()
	return errors.Join(errs...)
}
