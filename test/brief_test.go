package test

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

func TestATrimmedTranscriptCarriesOn(t *testing.T) {
	t.Parallel()
	for _, indexLost := range []bool{false, true} {
		h := testbed.NewHome(t)
		s := workedSession(h, "claude")
		s.Hook(s.OnCompact())
		expect.OK(t, os.WriteFile(s.Path, s.Lines(synth.Compact(3000)), 0o600))
		if indexLost {
			expect.OK(t, os.Remove(expect.Must(filepath.Glob(filepath.Join(h.Store, "*", "index.db")))[0]))
		}
		s.Do(synth.Say("Now the rounding."), synth.Edit("billing/round.go"))
		testbed.Has(t, s.Start(harness.Compact), standingRule, "## Goal", "Add tax to the invoice totals", changedFile, "round.go")
	}
}

func TestTheLastLineNamesACallThatGivesTheRest(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s, story := h.Session("claude"), synth.NewStory(1)
	for range 60 {
		s.Do(story.Turn()...)
	}
	short := s.Compact()
	call := regexp.MustCompile(`\(ckpt (show .*)\)\s*$`).FindStringSubmatch(short)
	if call == nil {
		t.Fatalf("no call in:\n%s", short)
	}
	long, exported := h.Ckpt(strings.Fields(call[1])...), h.Ckpt("export", "--format", "whats-next")
	for _, text := range []string{long, exported} {
		if got, least := strings.Count(text, "\n- Agent: "), 2*strings.Count(short, "\n- Agent: ")+5; got < least {
			t.Errorf("%d replies, want at least %d:\n%s", got, least, text)
		}
	}
}

func TestAnExportedConversationComesBackAsQuotations(t *testing.T) {
	t.Parallel()
	h, other := testbed.NewHome(t), testbed.NewHome(t)
	s := workedSession(h, "claude")
	s.Turn("Now round each line to whole cents", "Rounded each line.")
	other.Ckpt("import", other.Write("handoff.md", h.Ckpt("export", "--format", "whats-next")))
	_, conversation, _ := strings.Cut(other.Ckpt("show"), "## Conversation\n")
	testbed.Has(t, conversation, "- User: ", "Add tax to the invoice totals. (from import)\n", "- Agent: Rounded each line.")
	testbed.Lacks(t, conversation, "Agent: User:", "(from import) (from import)")
}

func TestBriefReadsAPackedTranscript(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	expect.Must(packer.Write(expect.Must(os.ReadFile(workedSession(h, "codex").Path))))
	expect.OK(t, packer.Close())
	testbed.Has(t, h.Ckpt("brief", h.Write("session.jsonl.gz", packed.String())), standingRule, changedFile)
}

func TestACommandWithNoResultYetIsInFlight(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := h.Session("claude").Do(synth.Prompt("Build the release for the shop."))
	lines := s.Lines(synth.Run("cargo build --release", "Finished", 0))
	result := bytes.LastIndexByte(bytes.TrimSpace(lines), '\n') + 1
	expect.OK(t, s.Write(lines[:result]))
	testbed.Has(t, h.Ckpt("brief", s.Path), "Last seen running: `cargo build --release`\n")
	expect.OK(t, s.Write(lines[result:]))
	testbed.Lacks(t, h.Ckpt("brief", s.Path), "Last seen running")
}
