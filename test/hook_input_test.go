package test

import (
	"fmt"
	"path/filepath"
	"testing"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

func TestHookTakesAPayloadWithAByteOrderMark(t *testing.T) {
	t.Parallel()
	s := workedSession(testbed.NewHome(t), "claude")
	hasWork(t, s.Hook(append([]byte("\ufeff"), s.OnStart(harness.Compact)...)).Context)
}

func TestTranscriptsWithOnlyTheirMessages(t *testing.T) {
	t.Parallel()
	for agent, row := range map[string]string{
		"claude": `{"type":%[1]q,"parentUuid":null,"message":{"role":%[1]q,"content":[{"type":"text","text":%[2]q}]}}`,
		"codex":  `{"type":"response_item","payload":{"type":"message","role":%q,"content":[{"type":"input_text","text":%q}]}}`,
	} {
		h := testbed.NewHome(t)
		s := h.Session(agent)
		row += "\n"
		h.Write(s.Path, fmt.Sprintf(row, "user", standingRule+".")+fmt.Sprintf(row, "assistant", "Understood.")+
			fmt.Sprintf(row, "user", "Add tax to the invoice totals.")+fmt.Sprintf(row, "assistant", "Next I will "+openStep+"."))
		testbed.Has(t, s.Start(harness.Compact), standingRule, "Add tax", openStep)
	}
}

func TestARelativeTranscriptIsFoundFromAnyFolder(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := h.In(filepath.Dir(h.Write("sub/log.jsonl", ""))).Session("codex")
	s.Path = "log.jsonl"
	s.Start(harness.Startup)
	h.Write("sub/log.jsonl", string(s.Lines(synth.Prompt("Look at the flamegraph."))))
	testbed.Has(t, h.Ckpt("recall", "flamegraphs"), "Look at the")
}
