// Package codex speaks the Codex CLI's hook and rollout formats.
package codex

import (
	"path/filepath"
	"strings"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
)

// Agent is the Codex CLI.
type Agent struct {
	record.Replier
	record.Timestamped
}

// Name implements harness.Agent.
func (Agent) Name() string { return "codex" }

// Traits implements harness.Agent.
func (Agent) Traits() harness.Traits {
	return harness.Traits{
		Title: "Codex", Folder: ".codex", Transcripts: "~/.codex/sessions", SkillPrefix: "$", Sandboxed: true,
		// In a subagent, sessionId is the root thread's, which is the session that hooks report.
		SessionKeys: []string{"sessionId", "threadId"},
		MCPName:     "codex-mcp-client", AddsUnasked: true,
	}
}

// SessionVariable implements harness.Agent.
func (Agent) SessionVariable() string { return "CODEX_THREAD_ID" }

// Signal implements harness.Agent. The environment may be another terminal's, so it is not read:
// only the rollout says whether a session is headless.
func (Agent) Signal(payload []byte, _ harness.Getenv) (harness.Signal, error) {
	return record.Signal(payload, func(signal *harness.Signal, fields record.Value) {
		if signal.Subagent {
			// The path is the subagent's own.
			signal.Transcript = ""
		}
		switch signal.Event {
		case "SessionStart":
			signal.Moment, signal.Cause = harness.Start, record.StartCause(fields)
			signal.CanInject, signal.CanNotify = true, true
		case "SubagentStart":
			signal.Moment, signal.Subagent, signal.CanInject = harness.SubagentStart, true, true
		case "PreToolUse":
			if fields.Member("tool_name").Text() == "Bash" {
				signal.Moment, signal.Command = harness.BeforeCommand, commandLine(fields.Get("tool_input.command"))
				signal.CanInject, signal.CanNotify = true, true
			}
		case "PreCompact":
			signal.Moment = harness.BeforeCompact
		case "Stop":
			signal.Moment, signal.LastMessage = harness.TurnEnd, fields.Member("last_assistant_message").Text()
		case "Interrupt":
			signal.Moment, signal.Unfinished = harness.TurnEnd, true
		case "SessionEnd":
			signal.Moment, signal.Cause = harness.End, record.EndCause(fields)
		}
	})
}

// Claims implements harness.Claimer. Only the transcript tells: it is a rollout, or null in a session that is not recorded.
func (Agent) Claims(payload []byte) bool {
	path := record.Line(payload).Get("transcript_path")
	return path == "null" || strings.HasPrefix(filepath.Base(path.Text()), "rollout-")
}
