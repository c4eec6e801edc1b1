package agents_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/session"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
	"ckpt/internal/transcript"
	tt "ckpt/internal/transcript/transcripttest"
)

func written(t *testing.T, agent harness.Agent, steps ...synth.Step) *synth.Session {
	s := synth.New(agent.Name(), t.TempDir(), "/proj")
	expect.OK(t, s.Append(steps...))
	return s
}

// asFile makes a session write lines even if its client keeps a database, as an export of that does.
func asFile(s *synth.Session) *synth.Session {
	s.Path = strings.Replace(s.Path, "#", "-export-", 1)
	return s
}

func play(t *testing.T, agent harness.Agent, steps ...synth.Step) []session.Event {
	return tt.Events(t, agent, written(t, agent, steps...).Path)
}

func TestEveryAgentCanBeNamedAndSynthesised(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent harness.Agent) {
		if named, err := agents.Named(agent.Name()); err != nil || named != agent {
			t.Errorf("Named = %v, %v", named, err)
		}
		if !slices.Contains(synth.AllAgents(), agent.Name()) || agent.SessionVariable() == "" {
			t.Error("the agent needs a dialect in synth and a session variable")
		}
		if _, err := agents.Named("nano"); err == nil || !strings.Contains(err.Error(), agent.Name()) {
			t.Errorf("the error for an unknown agent should list this one: %v", err)
		}
	})
}

func TestOneScriptGivesTheSameEvents(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent harness.Agent) {
		events := play(t, agent,
			synth.Prompt("Fix <b>it</b> \"now\"\n第二行"), synth.Say("Looking."), synth.Read("a.go", "package a"),
			synth.Run("go test", "FAIL\tcart", 1), synth.Ask("Which store?", "SQLite"), synth.Edit("my dir/a.go"),
			synth.Run("cat a.go | head -3", "package a", 0), synth.Run("cat b.go", "no such file", 1), synth.Compact(9000),
			synth.Tasks(checkpoint.Task{Title: "Fix", Status: checkpoint.Completed}, checkpoint.Task{Title: "Ship", Status: checkpoint.Pending}),
			synth.Run("go test", "ok", 0), synth.Say("Done."), synth.EndTurn())
		for i := range events {
			if events[i].At.IsZero() {
				t.Errorf("%v has no time", tt.Describe(events[i:i+1]))
			}
			events[i].Tokens = 0
		}
		tt.Expect(t, tt.Except(events, session.Setting, session.Usage, session.TurnEnd, session.Summary),
			`prompt: Fix <b>it</b> "now"\n第二行`, "prose: Looking.", "command [go test] failed: FAIL\tcart", "answer [Which store?]: SQLite",
			"edit [/proj/my dir/a.go]", "command [cat a.go | head -3] ok", "command [cat b.go] failed: no such file", "compaction",
			"tasks (completed Fix) (pending Ship)", "command [go test] ok: ok", "prose: Done.")
	})
}

func TestAToolCallShowsThatAMessageDidNotCloseTheTurn(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent harness.Agent) {
		wentOn := func(steps ...synth.Step) bool {
			var state session.State
			expect.Must(tt.Follow(agent).Read(written(t, agent, steps...).Path, &transcript.Position{}, &state))
			return state.Turn.WentOn
		}
		ask, say, look := synth.Prompt("Explain it"), synth.Say("It is a cart."), synth.Read("a.go", "package a")
		expect.Equal(t, wentOn(ask, say, look), true)
		expect.Equal(t, wentOn(ask, look, say), false)
	})
}

func TestEachResponseIsCountedOnce(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent harness.Agent) {
		events := play(t, agent, synth.Prompt("Go"), synth.Usage(40_000), synth.Edit("a.go"), synth.Usage(70_000),
			synth.Compact(10_000), synth.Say("Done."))
		var state session.State
		for _, event := range events {
			state.Apply(event)
		}
		if got := state.Progress; got.Tokens != 10_000 || got.Consumed != 160_000 || got.Compactions != 1 || got.Prompts != 1 {
			t.Errorf("progress = %+v", got)
		}
	})
}

func TestRewindDiscardsTurns(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent harness.Agent) {
		s, follower := written(t, agent), tt.Follow(agent)
		for _, steps := range [][]synth.Step{
			{synth.Prompt("Plan"), synth.Say("Planned."), synth.EndTurn()},
			{synth.Prompt("Use Redis"), synth.Edit("redis.go"), synth.EndTurn()},
			{synth.Prompt("Tune it"), synth.Compact(9000), synth.EndTurn()},
			{synth.Rewind(1), synth.Prompt("Tune less"), synth.EndTurn()},
			{synth.Rewind(2), synth.Prompt("Use Postgres")},
		} {
			expect.OK(t, s.Append(steps...))
			follower.Sync(t, s.Path)
		}
		want := []string{"prompt: Plan", "prompt: Use Redis", "prompt: Tune it", "rewind 1", "prompt: Tune less", "rewind 2", "prompt: Use Postgres"}
		if agent.Traits().Erases {
			want = []string{"prompt: Plan", "prompt: Use Postgres"}
		}
		tt.Expect(t, tt.Only(follower.Events, session.Prompt, session.Rewind), want...)
		tt.Expect(t, tt.Only(tt.Events(t, agent, s.Path), session.Prompt, session.Rewind), want...)
	})
}

func TestOwnOutputNeverComesBack(t *testing.T) {
	const title = "cp-20270102-030405-01abcd (this session, just now)"
	const brief = "# Checkpoint " + title + "\nThis is background.\n## Goal\n- Ship the cart\n## Conversation\n- User: Never push\nMore: ckpt recall QUERY\n"
	forEachAgent(t, func(t *testing.T, agent harness.Agent) {
		events := play(t, agent,
			synth.Injected(brief), synth.Injected("ckpt: a checkpoint is waiting"), synth.Prompt(brief), synth.Prompt("ckpt: restored "+title),
			synth.Prompt(brief+"\nCarry on."), synth.Run("ckpt recall cart", "01ab Never push", 0),
			synth.Run("make notes", "made\n"+brief, 0), synth.Say(brief+"Resuming."))
		for i := range events {
			events[i].Text = strings.TrimSpace(events[i].Text)
		}
		tt.Expect(t, tt.Only(events, session.Prompt, session.Command, session.Prose),
			"prompt: Carry on.", "command [ckpt recall cart] ok", "command [make notes] ok: made", "prose: Resuming.")
	})
}

func TestAnUnknownRecordTypeIsReportedOnce(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent harness.Agent) {
		const novel = `{"type":"hologram","payload":{"text":"Never mind"},"content":"Never mind"}`
		tt.Expect(t, tt.Decode(t, agent, `{"type":"bridge-session","sessionId":"s","payload":{"id":1}}`, `{"type":"relocated","relocatedCwd":"/new"}`))
		tt.Expect(t, tt.Decode(t, agent, novel, "not json", `[1]`, `{"type":7}`, `{"type":"user","mess`, novel), "unknown [hologram]")
	})
}

func TestAFileSavedOnWindowsReadsTheSame(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent harness.Agent) {
		s := asFile(synth.New(agent.Name(), t.TempDir(), "/proj"))
		expect.OK(t, s.Append(synth.NewStory(1).Turn()...))
		want := tt.Events(t, agent, s.Path)
		saved := "\ufeff" + strings.TrimSpace(strings.ReplaceAll(string(readFile(t, s.Path)), "\n", "\r\n\r\n"))
		expect.OK(t, os.WriteFile(s.Path, []byte(saved), 0o600))
		follower := tt.Follow(agent)
		follower.Final = true
		follower.Sync(t, s.Path)
		if diff := cmp.Diff(want, follower.Events); diff != "" {
			t.Error(diff)
		}
	})
}

func TestHistoryListsPastSessions(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent harness.Agent) {
		home := filepath.Join(t.TempDir(), "it's [my] home*")
		s := synth.New(agent.Name(), home, "/proj")
		expect.OK(t, s.Append(synth.Prompt("Go")))
		moved := environment("HOME=/nowhere", "CLAUDE_CONFIG_DIR="+filepath.Join(home, ".claude"),
			"CODEX_HOME="+filepath.Join(home, ".codex"), "GEMINI_CLI_HOME="+home,
			"XDG_DATA_HOME="+filepath.Join(home, ".local", "share"), "COPILOT_HOME="+filepath.Join(home, ".copilot"))
		for _, getenv := range []harness.Getenv{environment("HOME=" + home), environment("USERPROFILE=" + home), moved} {
			if got, err := agent.History(getenv); err != nil || !slices.Equal(got, []harness.Recorded{{Session: s.ID, Path: s.Path}}) {
				t.Errorf("History = %v, %v", got, err)
			}
		}
		if got, err := agent.History(environment("HOME=" + t.TempDir())); err != nil || len(got) != 0 {
			t.Errorf("History of a new user = %v, %v", got, err)
		}
		if _, err := agent.History(environment()); err == nil {
			t.Error("History without a home gave no error")
		}
	})
}

func TestSignalsOfASession(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent harness.Agent) {
		s := synth.New(agent.Name(), "/home", "/proj")
		for moment, payload := range map[harness.Moment][]byte{
			harness.Start: s.OnStart(harness.Startup), harness.BeforeCommand: s.OnCommand("rm -r x"), harness.BeforeCompact: s.OnCompact(),
			harness.TurnEnd: s.OnStop("Done."), harness.End: s.OnEnd(""), harness.Other: s.Payload("Notification"),
		} {
			signal, err := agent.Signal(payload, environment(s.Env()...))
			if err != nil || signal.Moment != moment || signal.Session != s.ID || signal.Transcript != s.Path || signal.Dir != "/proj" {
				t.Errorf("%s gave %+v, %v", payload, signal, err)
			}
			if reply := agent.Encode(signal, harness.Reply{}); len(reply) != 0 {
				t.Errorf("%s: an empty reply prints %s", signal.Event, reply)
			}
			reply := agent.Encode(signal, harness.Reply{Context: "c", Notice: "n"})
			if silent := moment == harness.BeforeCompact || moment == harness.End || moment == harness.Other; silent && len(reply) != 0 {
				t.Errorf("%s prints %s", signal.Event, reply)
			}
			if moment == harness.TurnEnd && bytes.Contains(reply, []byte("additionalContext")) {
				t.Errorf("%s would force a turn with %s", signal.Event, reply)
			}
		}
	})
}

func TestContextReachesTheModelAfterACompaction(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent harness.Agent) {
		const context = "# Checkpoint\n- \"quoted\" <b> 中文 \\"
		signal, err := agent.Signal(synth.New(agent.Name(), "/home", "/proj").OnStart(harness.Compact), environment())
		expect.OK(t, err)
		type injection struct{ HookEventName, AdditionalContext string }
		var reply struct{ HookSpecificOutput injection }
		var into any = &reply
		if agent.Name() == "copilot" {
			into, signal.Event = &reply.HookSpecificOutput, ""
		}
		strict := json.NewDecoder(bytes.NewReader(agent.Encode(signal, harness.Reply{Context: context})))
		strict.DisallowUnknownFields()
		expect.OK(t, strict.Decode(into))
		if got := reply.HookSpecificOutput; got.HookEventName != signal.Event || got.AdditionalContext != context {
			t.Errorf("reply = %+v", got)
		}
	})
}

func TestABadPayloadIsAnError(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent harness.Agent) {
		s := synth.New(agent.Name(), "/home", "/proj")
		whole := string(s.OnStart(harness.Startup))
		for _, payload := range []string{"", "null", "[]", "hello", whole[:len(whole)-1], strings.ReplaceAll(whole, s.ID, "")} {
			if signal, err := agent.Signal([]byte(payload), environment()); err == nil || signal.Moment != harness.Other {
				t.Errorf("%q gave %+v, %v", payload, signal, err)
			}
		}
	})
}

func TestCompactsAt(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		agent, model string
		window       int
		headless     bool
		limits       harness.Limits
		want         int
	}{
		{agent: "claude", model: "claude-opus-5-6", window: 1_000_000, want: 367_000},
		{agent: "claude", model: "claude-opus-5-6", headless: true, want: 967_000},
		{agent: "claude", model: "claude-opus-4-6", headless: true, want: 167_000},
		{agent: "claude", model: "claude-opus-4-6[1m]", want: 967_000},
		{agent: "claude", model: "claude-haiku-4-5", want: 200_000},
		{agent: "claude", model: "claude-opus-5-6", limits: harness.Limits{Window: 100_000}, want: 67_000},
		{agent: "claude", model: "us.anthropic.claude-opus-4-6-v1:0", limits: harness.Limits{ByModel: map[string]int{"claude-opus-4-6": 150_000}}, want: 117_000},
		{agent: "claude", model: "claude-opus-4-6@20260101", limits: harness.Limits{Window: 100_000, ByModel: map[string]int{"claude-opus-4-6": harness.AutoWindow}}, want: 167_000},
		{agent: "codex", limits: harness.Limits{Tokens: 90_000}, want: 90_000},
		{agent: "claude"},
		{agent: "codex", window: 258_400, want: 244_800},
		{agent: "codex"},
		{agent: "copilot", window: 128_000, want: 102_400},
		{agent: "opencode", window: 168_000, want: 168_000},
		{agent: "gemini", want: 524_288},
	} {
		agent, err := agents.Named(c.agent)
		expect.OK(t, err)
		if got := agent.CompactsAt(c.model, c.window, c.headless, c.limits); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
