package testbed

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ckpt/internal/harness"
	"ckpt/internal/testbed/synth"
)

// Session plays a client: it writes a transcript and calls the real hook.
type Session struct {
	*synth.Session
	Home *Home
}

// Session returns a session of the agent in the project. ckpt has not heard of it yet.
func (h *Home) Session(agent string) *Session {
	return &Session{synth.New(agent, h.Dir, h.Project), h}
}

// Do appends steps to the transcript.
func (s *Session) Do(steps ...synth.Step) *Session {
	s.Home.T.Helper()
	if err := s.Append(steps...); err != nil {
		s.Home.T.Fatal(err)
	}
	return s
}

// Hook delivers a payload. The hook must exit with status 0 and print JSON or nothing.
func (s *Session) Hook(payload []byte) harness.Reply {
	s.Home.T.Helper()
	result := s.Home.With(s.Env()...).Exec(string(payload), Binary("ckpt-hook"), "--agent", s.Agent)
	if result.Code != 0 || result.Stderr != "" {
		s.Home.T.Errorf("the hook harmed the agent: %+v", result)
	}
	var reply harness.Reply
	for line := range strings.Lines(result.Stdout) {
		if !gjson.Valid(line) {
			s.Home.T.Errorf("the hook harmed the agent: %+v", result)
		}
		context, notice := "hookSpecificOutput.additionalContext", "systemMessage"
		if s.Agent == "copilot" {
			context, notice = "additionalContext", "message"
		}
		reply.Context += gjson.Get(line, context).Str
		reply.Notice += gjson.Get(line, notice).Str
	}
	return reply
}

// Start delivers a SessionStart and returns what the model gets by the first prompt.
func (s *Session) Start(cause harness.Cause) string {
	s.Home.T.Helper()
	context := s.Hook(s.OnStart(cause)).Context
	if s.Agent == "gemini" && context == "" {
		return s.Hook(s.OnPrompt("go on")).Context
	}
	return context
}

// Turn plays a whole turn that closes with a message, and returns the reply to its Stop.
func (s *Session) Turn(prompt, closing string, work ...synth.Step) harness.Reply {
	s.Home.T.Helper()
	s.Do(synth.Prompt(prompt)).Do(work...).Do(synth.Say(closing), synth.EndTurn())
	return s.Hook(s.OnStop(closing))
}

// Compact plays a compaction and returns what the model gets after it.
func (s *Session) Compact() string {
	s.Home.T.Helper()
	s.Hook(s.OnCompact())
	return s.Do(synth.Compact(3000)).Start(harness.Compact)
}

// End delivers a SessionEnd.
func (s *Session) End(cause harness.Cause) { s.Hook(s.OnEnd(cause)) }

// ForEachAgent runs a test for each of the three main clients at once, each in a home of its own.
func ForEachAgent(t *testing.T, test func(t *testing.T, h *Home, agent string)) {
	forAgents(t, synth.Agents(), test)
}

// ForAllAgents is ForEachAgent with OpenCode and Copilot CLI too.
func ForAllAgents(t *testing.T, test func(t *testing.T, h *Home, agent string)) {
	forAgents(t, synth.AllAgents(), test)
}

func forAgents(t *testing.T, agents []string, test func(t *testing.T, h *Home, agent string)) {
	t.Parallel()
	for _, agent := range agents {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			test(t, NewHome(t), agent)
		})
	}
}
