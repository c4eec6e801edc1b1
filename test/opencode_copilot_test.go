package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

func forOpenCodeAndCopilot(t *testing.T, test func(*testing.T, *testbed.Session)) {
	t.Parallel()
	for _, agent := range []string{"opencode", "copilot"} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			s := testbed.NewHome(t).Session(agent)
			s.Start(harness.Startup)
			s.Turn("Fix the rounding of refunds.", "Refunds round half to even.", synth.Edit("rounding.go"))
			test(t, s)
		})
	}
}

func TestATurnThatTheClientErasedLeavesTheBrief(t *testing.T) {
	forOpenCodeAndCopilot(t, func(t *testing.T, s *testbed.Session) {
		s.Turn("Never feed the walrus after midnight.", "Understood.", synth.Read("zoo.txt", strings.Repeat("fish\n", 1000)))
		testbed.Has(t, s.Home.Ckpt("show"), "walrus")
		s.Do(synth.Rewind(1)).Turn("Now round the tax lines.", "Done.")
		brief := s.Compact()
		testbed.Has(t, brief, "tax lines", "rounding.go")
		testbed.Lacks(t, brief, "walrus")
	})
}

func TestTheWriterCallsNoOtherClientForThem(t *testing.T) {
	forOpenCodeAndCopilot(t, func(t *testing.T, s *testbed.Session) {
		h := s.Home
		for _, name := range synth.AllAgents() {
			expect.OK(t, os.Chmod(h.Write(filepath.Join(h.Dir, "bin", name), "#!/bin/sh\ntouch \"$HOME/called\"\n"), 0o700))
		}
		got := h.With("PATH="+filepath.Join(h.Dir, "bin")+":/usr/bin:/bin").Try("show", "--write")
		testbed.Has(t, got.Stderr, "set writer.command")
		testbed.Has(t, got.Stdout, "rounding of refunds")
		if _, err := os.Stat(filepath.Join(h.Dir, "called")); err == nil {
			t.Error("a client was called")
		}
	})
}

func TestCopilotGetsOneBriefForEachCompactionThoughOneFails(t *testing.T) {
	t.Parallel()
	s := testbed.NewHome(t).Session("copilot")
	s.Start(harness.Startup)
	next := func() string { return s.Hook(s.OnPrompt("Go on.")).Context }
	begin := func(prompt string) {
		s.Turn(prompt, "Done.")
		expect.Equal(t, s.Hook(s.Payload("PreCompact", `"trigger":"auto"`)), harness.Reply{})
		testbed.Has(t, next(), prompt)
	}
	begin("Fix the rounding of refunds.")
	s.Do(synth.Compact(3000))
	expect.Equal(t, next(), "")
	begin("Now round the tax lines.") // This one never completes.
	testbed.Has(t, s.Compact(), "tax lines")
	expect.Equal(t, next(), "")
}

func TestAForkInOpenCodeLeavesOutWhatWasSaidWhileCkptWasOff(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	off := h.With("CKPT_DISABLE=1").Session("opencode")
	off.Start(harness.Startup)
	off.At = time.Now()
	fork := h.Session("opencode")
	fork.At = off.At
	const secret = "Draft my resignation letter."
	off.Turn(secret, "Drafted it.")
	fork.Do(synth.Prompt(secret), synth.Say("Drafted it."), synth.EndTurn())
	time.Sleep(50 * time.Millisecond)
	fork.Start(harness.Fork)
	fork.At = time.Now()
	fork.Turn("Fix the rounding of refunds.", "Done.")
	brief := fork.Compact()
	testbed.Has(t, brief, "rounding of refunds")
	testbed.Lacks(t, brief, "resignation")
}

func TestDoctorChecksOpenCodesPluginAndCopilotsHooks(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Ckpt("install", "--agent", "opencode,copilot")
	plugin := filepath.Join(h.Dir, ".config/opencode/plugins/ckpt.js")
	testbed.Has(t, h.Ckpt("doctor"), "ckpt's plugin is "+plugin, "8 hooks registered in "+filepath.Join(h.Dir, ".copilot/hooks/ckpt.json"))
	settings := h.Write(filepath.Join(h.Dir, ".copilot/settings.json"), "{\n// \"disableAllHooks\": true\n}")
	testbed.Lacks(t, h.Ckpt("doctor"), "turned off")
	expect.OK(t, os.Remove(plugin))
	h.Write(settings, `{"disableAllHooks":true}`)
	got := h.Try("doctor")
	testbed.Has(t, got.Stdout, "ckpt install --agent opencode", "turned off by disableAllHooks")
	expect.Equal(t, got.Code, 1)
}
