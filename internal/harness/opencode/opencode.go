// Package opencode reads OpenCode's database, and has the plugin that stands in for its hooks.
package opencode

import (
	"cmp"
	"strconv"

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
		signal.Window = usableContext(fields.Member("limit"), fields.Member("compaction"), getenv)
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
// compaction is the user's setting of that name, as the client merged it from all its sources.
func usableContext(limit, compaction record.Value, getenv harness.Getenv) int {
	const usualResponse, usualReserve = 32_000, 20_000
	context, input := limit.Member("context").Int(), limit.Member("input").Int()
	if compaction.Member("auto") == "false" {
		return cmp.Or(input, context)
	}
	longest, _ := strconv.Atoi(getenv("OPENCODE_EXPERIMENTAL_OUTPUT_TOKEN_MAX"))
	longest = cmp.Or(max(longest, 0), usualResponse)
	response := min(cmp.Or(limit.Member("output").Int(), longest), longest)
	if input == 0 {
		return max(context-response, 0)
	}
	if reserved := compaction.Member("reserved"); reserved.Present() {
		return max(input-reserved.Int(), 0)
	}
	return max(input-min(usualReserve, response), 0)
}

// CompactsAt implements harness.Agent. The client compacts once the usable context is full.
func (Agent) CompactsAt(_ string, window int, _ bool, _ harness.Limits) int { return window }
