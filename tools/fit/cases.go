package main

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/harness/agents"
	"ckpt/internal/session"
	"ckpt/internal/transcript"
)

// sample is one labelled session. One without verdicts is only tested on.
type sample struct {
	Case, Harness, Repo string
	Facts, Stale        []fact
	verdicts            []verdict
	// judged remembers the verdict found for each text.
	judged map[string]string
	events []session.Event
}

// fact is found in a text that holds all the terms of one alternative in Match.
type fact struct {
	Kind  string
	Match [][]string
}

func (f fact) in(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(f.Match, func(terms []string) bool {
		return !slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(text, term) })
	})
}

// The verdicts that count against a line. Any other says that it is useful.
const noise, wrong, unjudged = "noise", "wrong", ""

// verdict is the judgement on one excerpt: a section's name, noise or wrong.
type verdict struct {
	Verdict, Text string
	words         []string
}

// Apply and Restart let a transcript be read into the sample, which is folded once for each set of weights.
func (s *sample) Apply(e session.Event) {
	e.Subject, e.Text, e.Dir = strings.Clone(e.Subject), strings.Clone(e.Text), strings.Clone(e.Dir)
	s.events = append(s.events, e)
}

func (s *sample) Restart() { s.events = nil }

func loadSamples(dir string) ([]*sample, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*", "labels.json"))
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("%s holds no CASE/labels.json", dir)
	}
	samples := make([]*sample, len(paths))
	for i, path := range paths {
		if samples[i], err = loadSample(filepath.Dir(path)); err != nil {
			return nil, fmt.Errorf("load %s: %w", filepath.Dir(path), err)
		}
	}
	return samples, nil
}

func loadSample(dir string) (*sample, error) {
	s := &sample{judged: map[string]string{}}
	if err := readJSON(filepath.Join(dir, "labels.json"), s); err != nil {
		return nil, err
	}
	if err := readJSON(filepath.Join(dir, "lines.json"), &s.verdicts); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for i := range s.verdicts {
		s.verdicts[i].words = wordsOf(s.verdicts[i].Text)
	}
	agent, err := agents.Named(s.Harness)
	if err != nil {
		return nil, err
	}
	plain, err := os.CreateTemp("", "fit-*.jsonl") // The reader takes only a file.
	if err != nil {
		return nil, err
	}
	defer os.Remove(plain.Name())
	if err := errors.Join(unzip(plain, filepath.Join(dir, "transcript.jsonl.gz")), plain.Close()); err != nil {
		return nil, err
	}
	reader := transcript.Reader{Agent: agent, Clean: func(text string) string { return text }}
	_, err = reader.Read(plain.Name(), &transcript.Position{}, s)
	return s, err
}

func readJSON[T any](path string, into *T) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(path), err)
	}
	return nil
}

// unzip writes out what a gzip file holds.
func unzip(to io.Writer, path string) error {
	packed, err := os.Open(path)
	if err != nil {
		return err
	}
	defer packed.Close()
	content, err := gzip.NewReader(packed)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, content)
	return err
}
