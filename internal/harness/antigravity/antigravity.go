// Package antigravity describes Google Antigravity, from its documentation: it was not run against
// ckpt. Its transcript format is not documented, so it is given briefs but not followed.
package antigravity

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/tidwall/gjson"

	"ckpt/internal/harness"
)

// Agent answers Antigravity's PreInvocation hook.
type Agent struct{}

// Name implements harness.Agent.
func (Agent) Name() string { return "antigravity" }

// Traits implements harness.Agent.
func (Agent) Traits() harness.Traits {
	return harness.Traits{Title: "Antigravity"}
}

// SessionVariable implements harness.Agent. None is documented.
func (Agent) SessionVariable() string { return "" }

// Signal takes the first model call of each turn for a start, which the engine answers only once.
// A payload does not name its event, and leaves out a number that is zero.
func (Agent) Signal(payload []byte, _ harness.Getenv) (harness.Signal, error) {
	if !gjson.ValidBytes(payload) {
		return harness.Signal{}, errors.New("read hook payload: it is not valid JSON; run ckpt-hook only as an agent's hook")
	}
	fields := gjson.ParseBytes(payload)
	dir := fields.Get("workspacePaths.0").Str
	if dir == "" || fields.Get("invocationNum").Int() > 0 {
		return harness.Signal{}, nil
	}
	return harness.Signal{
		Event: "PreInvocation", Moment: harness.Start, Cause: harness.Startup, CanInject: true,
		Session: fields.Get("conversationId").Str, Dir: dir, Cwd: dir,
		Subagent: fields.Get("parentConversationId").Str != "",
	}, nil
}

// Encode gives the brief as a user message, because an ephemeral one is gone after one model call.
func (Agent) Encode(_ harness.Signal, reply harness.Reply) []byte {
	if reply.Context == "" {
		return nil
	}
	type step struct {
		UserMessage string `json:"userMessage"`
	}
	out, _ := json.Marshal(struct {
		Steps []step `json:"injectSteps"`
	}{[]step{{reply.Context}}})
	return out
}

// CompactsAt implements harness.Agent. The size is unknown.
func (Agent) CompactsAt(string, int, bool, harness.Limits) int { return 0 }

// Recognises implements harness.Agent.
func (Agent) Recognises([]byte) bool { return false }

// TimeOf implements harness.Agent.
func (Agent) TimeOf([]byte) time.Time { return time.Time{} }

// Sources implements harness.Agent. There are none, so no decoder is ever asked for.
func (Agent) Sources(string) ([]harness.Source, error) { return nil, nil }

// NewDecoder implements harness.Agent.
func (Agent) NewDecoder(harness.Source, []byte) harness.Decoder { return nil }

// SessionsOf implements harness.Agent.
func (Agent) SessionsOf(string) []string { return nil }

// History implements harness.Agent.
func (Agent) History(harness.Getenv) ([]harness.Recorded, error) { return nil, nil }
