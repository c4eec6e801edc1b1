package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ckpt/internal/session"
	"ckpt/internal/synth"
)

// writeCase makes a case in which the agent's report is needed and its guess is wrong.
func writeCase(t *testing.T, cases, name string) {
	t.Helper()
	const report, guess = "Added the `totals` column to the orders view.", "Maybe the printer driver dislikes wide paper sizes."
	const labels = `{"case":%q,"repo":%[1]q,"harness":"claude","facts":[{"kind":"decision","match":[["totals","column"]]}]}`
	s := synth.New("claude", t.TempDir(), "/shop")
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	lines := s.Lines(synth.Prompt("Add totals"), synth.Edit("orders.go"), synth.Say(report+"\n\n"+guess), synth.EndTurn())
	if _, err := w.Write(lines); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(cases, name)
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for file, content := range map[string]string{
		"transcript.jsonl.gz": packed.String(),
		"labels.json":         fmt.Sprintf(labels, name),
		"lines.json":          fmt.Sprintf(`[{"verdict":"done","text":%q},{"verdict":"wrong","text":%q}]`, report, guess),
	} {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFitLearnsFromTheLabels(t *testing.T) {
	cases, out := t.TempDir(), t.TempDir()
	for _, name := range []string{"one", "two", "three"} {
		writeCase(t, cases, name)
	}
	var printed strings.Builder
	if err := run([]string{"-cases", cases, "-weights", filepath.Join(out, "weights.go"), "-held-out", out}, &printed); err != nil {
		t.Fatal(err)
	}
	source, _ := os.ReadFile(filepath.Join(out, "weights.go"))
	text, _ := os.ReadFile(filepath.Join(out, "two.txt"))
	weights := session.Sign(strings.Count(string(source), "{User: "))
	tallied := strings.Contains(printed.String(), "bullets: useful")
	if weights != session.SignCount || !strings.Contains(string(text), "`totals` column") || !tallied {
		t.Errorf("%s\n%s\n%s", source, text, &printed)
	}
	samples, err := loadSamples(cases)
	if err != nil {
		t.Fatal(err)
	}
	candidates := samples[0].fold(train(samples, samples[0].Repo)).Candidates()
	if report, guess := candidates[len(candidates)-2], candidates[len(candidates)-1]; report.Worth <= guess.Worth+1 {
		t.Errorf("%q is worth %v, and %q %v", report.Text, report.Worth, guess.Text, guess.Worth)
	}
}

func TestMissingCasesAreAnError(t *testing.T) {
	err := run([]string{"-cases", t.TempDir(), "-weights", "unused"}, os.Stdout)
	if err == nil || !strings.Contains(err.Error(), "holds no CASE/labels.json") {
		t.Error(err)
	}
}
