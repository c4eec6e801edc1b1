package test

import (
	"fmt"
	"testing"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

func TestSharesFollowAChangeOfModel(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Configure("triggers:\n  context_size: 0\n  token_interval: 0\n")
	h.Watch()
	s := h.Session("claude")
	s.Start(harness.Startup)
	s.Turn("Port the lexer.", "Ported the lexer.", synth.Usage(1000))
	// This model compacts at 167,000 tokens, of which 35% is 58,450.
	s.Model = "claude-sonnet-4-5"
	s.Do(synth.Prompt("Port the parser."), synth.Usage(60_000))
	wantSaved(t, h, "turn@1000", "share@60000")
}

func TestARefoldFiresNoSizeAgain(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := h.Session("claude")
	s.Turn("Port the parser.", "Ported it.", synth.Usage(1000), synth.Usage(120_000))
	h.Write(s.Path, "\n"+h.Read(s.Path))
	s.Hook(s.OnStop("Ported it."))
	wantSaved(t, h, "interval@120000")
}

func TestCheckKnowsTheSizeTrigger(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Ckpt("save", "--tokens", "80000")
	testbed.Has(t, h.Ckpt("check", "--tokens", "100000", "--json"), `"size"`)
	h.Ckpt("save", "--tokens", "100000")
	if result := h.Try("check", "--tokens", "120000"); result.Code != 1 {
		t.Errorf("the size fired twice: %+v", result)
	}
}

func TestIteratedUsageCrossesNoSize(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t).With("CKPT_TRIGGERS_TOKEN_INTERVAL=0")
	s := h.Session("claude").Do(synth.Prompt("Port the parser."))
	const row = `{"type":"assistant","isSidechain":%t,"message":{"id":%q,"content":[],"usage":{"input_tokens":180000%s}}}` + "\n"
	own := fmt.Sprintf(row, false, "a", `,"iterations":[{"input_tokens":90000},{"input_tokens":90000}]`)
	h.Write(s.Path, h.Read(s.Path)+own+own+fmt.Sprintf(row, true, "b", ""))
	s.Hook(s.OnStop("Ported it."))
	wantSaved(t, h, "turn@90000")
}

func TestCheckIgnoresAParallelAgentsCount(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Ckpt("save", "--tokens", "0")
	h.Ckpt("save", "--agent-id", "one", "--tokens", "45000")
	testbed.Has(t, h.Ckpt("check", "--tokens", "60000"), "Checkpoint due")
}
