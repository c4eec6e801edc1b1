// Package opencode reads OpenCode's database, and has the plugin that stands in for its hooks.
package opencode

import (
	"cmp"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
)

// Agent is OpenCode.
type Agent struct{ record.Replier }

// Name implements harness.Agent.
func (Agent) Name() string { return "opencode" }

// Traits implements harness.Agent.
func (Agent) Traits() harness.Traits {
	return harness.Traits{Title: "OpenCode", Folder: ".opencode", Transcripts: "`opencode export`", SkillPrefix: "/", Erases: true}
}

// SessionVariable implements harness.Agent. The plugin sets it.
func (Agent) SessionVariable() string { return "OPENCODE_SESSION_ID" }

// Signal implements harness.Agent. The payloads are those of plugin.js.
func (a Agent) Signal(payload []byte, getenv harness.Getenv) (harness.Signal, error) {
	return record.Signal(payload, func(signal *harness.Signal, fields record.Value) {
		signal.PID, signal.Headless = fields.Member("pid").Int(), fields.Member("headless").True()
		signal.Window = usableContext(fields.Member("limit"))
		signal.Transcript = a.locate(signal.Session, getenv)
		switch signal.Event {
		case "SessionStart":
			signal.Moment, signal.Cause = harness.Start, record.StartCause(fields)
			signal.CanInject, signal.CanNotify = true, true
		case "BeforeRequest":
			signal.Moment, signal.CanInject, signal.CanNotify = harness.BeforeRequest, true, true
		case "PreToolUse":
			signal.Moment, signal.Command = harness.BeforeCommand, fields.Member("command").Text()
			signal.Cwd = record.Resolve(signal.Dir, fields.Member("workdir").Text())
			signal.CanInject, signal.CanNotify = true, true
		case "PreCompact":
			signal.Moment = harness.BeforeCompact
		case "Stop":
			signal.Moment, signal.CanNotify = harness.TurnEnd, true
		case "StopFailure":
			signal.Moment, signal.Unfinished = harness.TurnEnd, true
		case "SessionEnd":
			signal.Moment, signal.Cause = harness.End, record.EndCause(fields)
		}
	})
}

// usableContext returns what is left of a model's limits once the client has kept room for a response.
func usableContext(limit record.Value) int {
	const longestResponse, reserve = 32_000, 20_000
	response := min(cmp.Or(limit.Member("output").Int(), longestResponse), longestResponse)
	if input := limit.Member("input").Int(); input > 0 {
		return max(input-min(reserve, response), 0)
	}
	return max(limit.Member("context").Int()-response, 0)
}

// CompactsAt implements harness.Agent. The client compacts once the usable context is full.
func (Agent) CompactsAt(_ string, window int, _ bool, _ harness.Limits) int { return window }
