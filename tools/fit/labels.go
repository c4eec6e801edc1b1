package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The parts of the corpus.
const fitting, validation, sealed = "fitting", "validation", "sealed"

// sample is one labelled session.
type sample struct {
	Session, Owner, Agent string
	// These quote every sentence that is one, up to the last cut. An ended rule was lifted or ran out before that.
	Rules      []*term
	EndedRules []*term `json:"ended_rules"`
	Decisions  []*term
	// Disputed quotes the rules that a second reading did not take for any.
	Disputed []*term
	Cuts     []*cut

	part string
	recording
}

// cut is a point of a session, with what a resuming agent must and must not be told there.
type cut struct {
	Line int
	// Request quotes the prompt that names the work in hand.
	Request      *term
	Facts, Stale []fact
	// events counts those before the cut.
	events int
}

// fact is found in a text that holds all the terms of one alternative in Match.
type fact struct {
	Kind  string    `json:"kind"`
	Match [][]*term `json:"match"`
}

// in takes a text in lower case.
func (f fact) in(text string) bool {
	return slices.ContainsFunc(f.Match, func(terms []*term) bool {
		return !slices.ContainsFunc(terms, func(t *term) bool { return !t.in(text) })
	})
}

// term is a piece of a session in lower case. Labels name it as "LENGTH:HASH", so that they hold none of its text.
type term struct {
	length int
	hash   uint32
	// text is set once the piece has been found.
	text string
}

// hashBase is the base of the polynomial, modulo 2³², whose coefficients are a term's bytes.
const hashBase = 0x01000193

func (t *term) UnmarshalText(name []byte) (err error) {
	if len(name) > 0 {
		_, err = fmt.Sscanf(string(name), "%d:%x", &t.length, &t.hash)
	}
	return err
}

// MarshalJSON gives the text, or for a term that was not found one that matches nothing.
func (t *term) MarshalJSON() ([]byte, error) { return json.Marshal(cmp.Or(t.text, "\x00")) }

func (t *term) in(text string) bool { return t.text != "" && strings.Contains(text, t.text) }

func anyIn(terms []*term, text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(terms, func(t *term) bool { return t.in(text) })
}

func (s *sample) isRule(text string) bool { return anyIn(s.Rules, text) && !anyIn(s.Disputed, text) }

func (s *sample) terms() []*term {
	terms := slices.Concat(s.Rules, s.EndedRules, s.Decisions, s.Disputed)
	for _, c := range s.Cuts {
		terms = append(terms, c.Request)
		for _, f := range slices.Concat(c.Facts, c.Stale) {
			terms = append(terms, slices.Concat(f.Match...)...)
		}
	}
	return terms
}

// findTerms gives each term its text, by rolling a hash of each length over the session's.
func findTerms(terms []*term, text string) {
	byLength := map[int][]*term{}
	for _, t := range terms {
		byLength[t.length] = append(byLength[t.length], t)
	}
	delete(byLength, 0)
	for length, terms := range byLength {
		var wanted [1 << 12]bool
		for _, t := range terms {
			wanted[t.hash>>20] = true
		}
		var hash, leaving uint32 = 0, 1
		for i := range len(text) {
			if hash = hash*hashBase + uint32(text[i]); i < length {
				leaving *= hashBase
			} else {
				hash -= leaving * uint32(text[i-length])
			}
			for j := 0; wanted[hash>>20] && i+1 >= length && j < len(terms); j++ {
				if terms[j].hash == hash && terms[j].text == "" {
					terms[j].text = strings.Clone(text[i+1-length : i+1])
				}
			}
		}
	}
}

// loadSamples reads the labels in dir, and the sessions of those owners who are in one of the parts.
func loadSamples(dir, corpus string, parts ...string) ([]*sample, error) {
	owners, err := os.ReadFile(filepath.Join(dir, "owners.tsv"))
	if err != nil {
		return nil, err
	}
	labels, err := os.ReadFile(filepath.Join(dir, "labels.jsonl"))
	if err != nil {
		return nil, err
	}
	partOf := map[string]string{}
	for row := range strings.Lines(string(owners)) {
		owner, part, _ := strings.Cut(strings.TrimSpace(row), "\t")
		partOf[owner] = part
	}
	var samples []*sample
	for row := range bytes.Lines(labels) {
		s := &sample{}
		if err := json.Unmarshal(row, s); err != nil {
			return nil, fmt.Errorf("read labels.jsonl: %w", err)
		}
		if s.part = partOf[s.Owner]; slices.Contains(parts, s.part) {
			samples = append(samples, s)
		}
	}
	return samples, inParallel(len(samples), func(i int) error { return samples[i].record(corpus) })
}
