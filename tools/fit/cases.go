package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// writeCases writes a folder for each cut, with the transcript up to there and the labels in plain text,
// so that the real programs can be measured on it.
func writeCases(dir, corpus string, samples []*sample) error {
	return inParallel(len(samples), func(i int) error {
		s := samples[i]
		transcripts, err := s.transcripts(corpus)
		for j := 0; err == nil && j < len(s.Cuts); j++ {
			err = writeCase(dir, s, s.Cuts[j], transcripts[j])
		}
		return err
	})
}

func writeCase(dir string, s *sample, c *cut, transcript []byte) error {
	name := fmt.Sprintf("%s-%d", s.Session, c.Line)
	labels, err := json.Marshal(struct {
		Case    string `json:"case"`
		Harness string `json:"harness"`
		Facts   []fact `json:"facts"`
		Stale   []fact `json:"stale"`
	}{name, s.Agent, c.Facts, c.Stale})
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, packErr := packer.Write(transcript)
	dir = filepath.Join(dir, name)
	return errors.Join(err, packErr, packer.Close(), os.MkdirAll(dir, 0o700),
		os.WriteFile(filepath.Join(dir, "labels.json"), labels, 0o600),
		os.WriteFile(filepath.Join(dir, "transcript.jsonl.gz"), packed.Bytes(), 0o600))
}
