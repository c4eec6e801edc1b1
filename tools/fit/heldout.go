package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ckpt/internal/brief"
	"ckpt/internal/session"
)

// writeHeldOut writes each sample's brief, ranked by weights that never saw its repository, and counts the verdicts on them.
func writeHeldOut(samples []*sample, dir string, budget int) (tally, error) {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, err
	}
	weights, verdicts := map[string]*session.Weights{}, tally{}
	for _, s := range samples {
		if weights[s.Repo] == nil {
			weights[s.Repo] = train(samples, s.Repo)
		}
		b, err := s.brief(weights[s.Repo], budget)
		if err != nil {
			return nil, err
		}
		if len(s.verdicts) > 0 {
			verdicts.add(s, b.Text)
		}
		if err := os.WriteFile(filepath.Join(dir, s.Case+".txt"), []byte(b.Text), 0o600); err != nil {
			return nil, err
		}
	}
	return verdicts, nil
}

// brief has a first and a last line as long as a hook's.
func (s *sample) brief(weights *session.Weights, budget int) (brief.Brief, error) {
	const maxBytes = 9500 // A little under what the clients take.
	layers := brief.DefaultLayers()
	return brief.Render(brief.Input{
		Title: "Checkpoint cp-20270102-051500-a1b2c3 (this session, just now)",
		Items: brief.Distill(s.fold(weights), "", layers),
		More:  "ckpt recall QUERY",
	}, brief.Options{Budget: budget, MaxBytes: maxBytes, Layers: layers})
}

// tally counts bullets by verdict, leaving out the files.
type tally map[string]int

func (t tally) add(s *sample, text string) {
	text, _, _ = strings.Cut(text, "\n## Files\n")
	for line := range strings.Lines(text) {
		if bullet, ok := strings.CutPrefix(strings.TrimSpace(line), "- "); ok {
			t[s.verdictOn(bullet)]++
		}
	}
}

func (t tally) String() string {
	all := 0
	for _, count := range t {
		all += count
	}
	percent := func(count int) float64 { return 100 * float64(count) / float64(max(all, 1)) }
	return fmt.Sprintf("%d bullets: useful %.1f%%, wrong %.1f%%, without a verdict %.1f%%",
		all, percent(all-t[noise]-t[wrong]-t[unjudged]), percent(t[wrong]), percent(t[unjudged]))
}
