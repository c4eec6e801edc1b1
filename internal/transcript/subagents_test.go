package transcript_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ckpt/internal/session"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
	tt "ckpt/internal/transcript/transcripttest"
)

// delegate gives a Claude Code session a subagent, whose lines take their time from the session's clock.
func delegate(t testing.TB, s *synth.Session, name string, steps ...synth.Step) *synth.Session {
	child := synth.New("claude", "", s.Dir)
	child.Path, child.At = filepath.Join(strings.TrimSuffix(s.Path, ".jsonl"), "subagents", "agent-"+name+".jsonl"), s.At
	expect.OK(t, child.Append(steps...))
	s.At = child.At
	return child
}

func TestSubagentsAreReadInTheOrderOfTime(t *testing.T) {
	t.Parallel()
	s, live := start(t, "claude")
	expect.OK(t, s.Append(synth.Prompt("Go")))
	second := delegate(t, s, "z", synth.Prompt("Try"), synth.Run("go test", "FAIL", 1))
	live.Sync(t, s.Path)
	delegate(t, s, "a", synth.Edit("a.go"))
	live.Sync(t, s.Path)
	expect.OK(t, s.Append(synth.Run("go test", "ok", 0)))
	second.At = s.At
	expect.OK(t, second.Append(synth.Edit("b.go")))
	live.Sync(t, s.Path)

	tt.Expect(t, tt.Except(live.Events, session.Usage, session.Setting), "prompt: Go", "command [go test] failed subagent: FAIL",
		"edit [/proj/a.go] subagent", "command [go test] ok: ok", "edit [/proj/b.go] subagent")
	tt.Expect(t, tt.Events(t, live.Agent, s.Path), tt.Describe(live.Events)...)

	expect.OK(t, os.WriteFile(second.Path, nil, 0o600))
	live.Sync(t, s.Path)
	tt.Expect(t, tt.Only(live.Events, session.Edit), "edit [/proj/a.go] subagent")
}

func TestOneOfManySubagentsGoesOnAtAnyLine(t *testing.T) {
	t.Parallel()
	s, follower := start(t, "claude")
	expect.OK(t, s.Append(synth.Prompt("Go")))
	var children []*synth.Session
	for i := range 50 {
		children = append(children, delegate(t, s, fmt.Sprint(i), synth.Edit("a.go"), synth.Say("Done.")))
	}
	resumed := children[7]
	expect.OK(t, os.Chtimes(resumed.Path, time.Time{}, time.Now().Add(-24*time.Hour)))
	follower.Sync(t, s.Path)
	follower.Events = nil
	for line := range bytes.Lines(resumed.Lines(synth.Run("make", "broke", 1))) {
		expect.OK(t, resumed.Write(line))
		if result := follower.Sync(t, s.Path); result.Bytes != int64(len(line)) {
			t.Errorf("read %d bytes for a line of %d", result.Bytes, len(line))
		}
	}
	tt.Expect(t, follower.Events, "usage subagent spent=15000", "command [make] failed subagent: broke")
}

func TestAWorkflowsSubagentsAreRead(t *testing.T) {
	t.Parallel()
	s, follower := start(t, "claude")
	expect.OK(t, s.Append(synth.Prompt("Go")))
	child := delegate(t, s, "a", synth.Edit("a.go"))
	run := filepath.Join(filepath.Dir(child.Path), "workflows", "run-1")
	tt.Append(t, filepath.Join(run, "agent-a.meta.json"), "{}")
	expect.OK(t, os.Rename(child.Path, filepath.Join(run, "agent-a.jsonl")))
	follower.Sync(t, s.Path)
	tt.Expect(t, tt.Only(follower.Events, session.Edit), "edit [/proj/a.go] subagent")
}

func TestASubagentWithADamagedMarkIsReadFromItsStart(t *testing.T) {
	t.Parallel()
	s, follower := start(t, "claude")
	expect.OK(t, s.Append(synth.Prompt("Go")))
	delegate(t, s, "a", synth.Edit("a.go"))
	follower.Sync(t, s.Path)
	whole := follower.Position.Drained
	for length := range whole {
		follower.Position.Drained, follower.Events = whole[:length], nil
		follower.Sync(t, s.Path)
		tt.Expect(t, tt.Only(follower.Events, session.Edit), "edit [/proj/a.go] subagent")
	}
}

func BenchmarkNothingNew(b *testing.B) {
	for _, subagents := range []int{0, 200} {
		b.Run(fmt.Sprintf("subagents=%d", subagents), func(b *testing.B) {
			s, follower := start(b, "claude")
			expect.OK(b, s.Generate(1, 10<<20))
			for i := range subagents {
				delegate(b, s, fmt.Sprint(i), synth.Edit("a.go"), synth.Edit("b.go"), synth.Run("make", "", 0), synth.Say("Done."))
			}
			follower.Sync(b, s.Path)
			b.ReportAllocs()
			for b.Loop() {
				follower.Sync(b, s.Path)
			}
		})
	}
}
