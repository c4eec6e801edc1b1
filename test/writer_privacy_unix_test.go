//go:build unix

package test

import (
	"os"
	"path/filepath"
	"testing"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

// writeFromOutside has the brief of a transcript written from a folder of no project, and returns the writer's prompt, or "".
func (w writerUser) writeFromOutside(path string) (prompt string, result testbed.Result) {
	w.T.Helper()
	w.Write(w.file("prompt"), "")
	result = w.In(w.T.TempDir()).Try("brief", path, "--write")
	expect.Equal(w.T, result.Code, 0)
	return w.Read(w.file("prompt")), result
}

// withCopy returns a session's transcript and, if that is a file, a copy of it under another name.
func withCopy(s *testbed.Session) []string {
	if s.Agent == "opencode" {
		return []string{s.Path}
	}
	return []string{s.Path, s.Home.Write(filepath.Join(s.Home.Dir, "copy.jsonl"), s.Home.Read(s.Path))}
}

func TestATranscriptIsWrittenUnderItsOwnProjectsSettings(t *testing.T) {
	testbed.ForAllAgents(t, func(t *testing.T, h *testbed.Home, agent string) {
		w := withWriter(h, goodReply)
		s := h.Session(agent).Do(synth.Prompt("Draft my resignation letter."), synth.Say("Drafted it."), synth.EndTurn())
		if agent == "gemini" {
			h.Write(filepath.Join(s.Path, "..", "..", ".project_root"), h.Project)
		}
		h.Write(".ckpt.yaml", "redact:\n  patterns: [resignation]\n")
		prompt, _ := w.writeFromOutside(s.Path)
		testbed.Has(t, prompt, "Draft my [redacted] letter")

		for _, file := range []string{"disable: true\n", "disable:true\n"} {
			h.Write(".ckpt.yaml", file)
			prompt, result := w.writeFromOutside(s.Path)
			expect.Equal(t, prompt, "")
			testbed.Has(t, result.Stderr, "this is the plain one", ".ckpt.yaml")
			testbed.Has(t, result.Stdout, "Draft my")
		}
	})
}

func TestATranscriptIsWrittenWithoutWhatWasForgottenOrDoneWhileOff(t *testing.T) {
	testbed.ForAllAgents(t, func(t *testing.T, h *testbed.Home, agent string) {
		w := withWriter(h, goodReply)
		s := h.Session(agent)
		s.Start(harness.Startup)
		turnNow(s, "Build the invoice export. The customer is Zeppelin Freight.", "Built it.", synth.Edit("export.go"))
		h.Ckpt("forget", "--line", "Zeppelin")
		s.Home = h.With("CKPT_DISABLE=1")
		s.Start(harness.Resume)
		privateTurn(s)
		prompt, _ := w.writeFromOutside(s.Path)
		expect.Equal(t, prompt, "")

		s.Home = h
		s.Start(harness.Resume)
		turnNow(s, "Rewrite the login page in Svelte.", "Rewrote it.")
		for _, path := range withCopy(s) {
			prompt, result := w.writeFromOutside(path)
			testbed.Has(t, prompt, "invoice export", "in Svelte")
			testbed.Lacks(t, prompt+result.Stdout, "Zeppelin", "resignation")
		}

		h.Ckpt("forget", s.ID)
		for _, path := range withCopy(s) {
			prompt, result := w.writeFromOutside(path)
			expect.Equal(t, prompt, "")
			testbed.Has(t, result.Stderr, "was forgotten")
		}
		turnNow(s, "Add a dark theme.", "Added it.")
		prompt, _ = w.writeFromOutside(s.Path)
		testbed.Has(t, prompt, "dark theme")
		testbed.Lacks(t, prompt, "invoice", "Svelte", "resignation")
	})
}

func TestTheClientsSummaryDoesNotBringBackWorkDoneWhileOff(t *testing.T) {
	t.Parallel()
	w := withWriter(testbed.NewHome(t), goodReply)
	s := w.Session("claude")
	off := w.Write(".ckpt.yaml", "disable: true")
	privateTurn(s)
	expect.OK(t, os.Remove(off))
	s.Start(harness.Resume)
	turnNow(s, "Rewrite the login page in Svelte.", "Rewrote it.")
	summarise(s, "The user decided to hand in the resignation letter on Monday, and it must stay secret.")
	prompt, _ := w.writeFromOutside(s.Path)
	testbed.Has(t, prompt, "in Svelte")
	testbed.Lacks(t, prompt, "resignation")
	wantNothingPrivate(w.Home)
}
