// Package claude speaks Claude Code's hook and transcript formats.
package claude

import (
	"path/filepath"
	"strconv"
	"strings"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
)

// Agent is Claude Code.
type Agent struct {
	record.Replier
	record.Timestamped
}

// Name implements harness.Agent.
func (Agent) Name() string { return "claude" }

// Traits implements harness.Agent.
func (Agent) Traits() harness.Traits {
	return harness.Traits{
		Title: "Claude Code", Folder: ".claude", Transcripts: "~/.claude/projects", SkillPrefix: "/",
		ProjectVariable: projectVariable, MCPName: "claude-code", ReplyTokensVariable: "MAX_MCP_OUTPUT_TOKENS",
	}
}

// SessionVariable implements harness.Agent.
func (Agent) SessionVariable() string { return "CLAUDE_CODE_SESSION_ID" }

const projectVariable = "CLAUDE_PROJECT_DIR"

// isHeadless reports whether an entry point is print mode's or an Agent SDK's: sdk-cli, sdk-py, sdk-ts.
func isHeadless(entrypoint string) bool { return strings.HasPrefix(entrypoint, "sdk-") }

// Signal implements harness.Agent.
func (Agent) Signal(payload []byte, getenv harness.Getenv) (harness.Signal, error) {
	return record.Signal(payload, func(signal *harness.Signal, fields record.Value) {
		if isForeign(signal, fields, getenv) {
			return
		}
		if dir := getenv(projectVariable); dir != "" {
			signal.Dir = dir
		}
		signal.PID = clientPID(getenv)
		signal.Headless = isHeadless(getenv("CLAUDE_CODE_ENTRYPOINT"))
		signal.Window = fields.Get("context_window.context_window_size").Int()
		setMoment(signal, fields)
	})
}

func clientPID(getenv harness.Getenv) int {
	pid, _ := strconv.Atoi(getenv("CLAUDE_PID"))
	return max(pid, 0)
}

// isForeign recognises the other programs that run hooks written for Claude Code. The environment is no
// proof by itself, since a Claude Code started from another agent's shell inherits it.
func isForeign(signal *harness.Signal, fields record.Value, getenv harness.Getenv) bool {
	for key := range fields.Members() {
		switch key {
		case "cursor_version", "conversation_id": // Cursor
			return true
		case "timestamp", "hookEventName": // Copilot CLI, VS Code and Grok Build
			// A later Claude Code may send these too, and is then known by where it keeps its transcript.
			if !isOwnTranscript(signal.Transcript, signal.Session) {
				return true
			}
		}
	}
	codex := strings.HasPrefix(filepath.Base(signal.Transcript), "rollout-")
	return codex || signal.Cwd == "" && getenv("DEVIN_PROJECT_DIR") != ""
}

func isOwnTranscript(path, session string) bool {
	return filepath.Base(path) == session+".jsonl" && filepath.Base(filepath.Dir(filepath.Dir(path))) == "projects"
}

func setMoment(signal *harness.Signal, fields record.Value) {
	switch signal.Event {
	case "SessionStart":
		signal.Moment, signal.Cause = harness.Start, record.StartCause(fields)
		signal.CanInject, signal.CanNotify = true, true
	case "SubagentStart":
		signal.Moment, signal.Subagent, signal.CanInject = harness.SubagentStart, true, true
	case "PreToolUse":
		switch tool := fields.Member("tool_name").Text(); {
		case isShell(tool):
			signal.Command, signal.PowerShell = fields.Get("tool_input.command").Text(), tool == "PowerShell"
		case tool == "ExitWorktree" && fields.Get("tool_input.action").Text() == "remove":
			signal.Command = "git worktree remove --force ."
		default:
			return
		}
		signal.Moment, signal.CanInject, signal.CanNotify = harness.BeforeCommand, true, true
	case "PreCompact":
		// Whatever is printed here goes to the summariser, and is echoed into the next context.
		signal.Moment = harness.BeforeCompact
	case "Stop":
		// Context given here would force another turn.
		signal.Moment, signal.CanNotify = harness.TurnEnd, true
		signal.LastMessage = fields.Member("last_assistant_message").Text()
	case "Interrupt", "StopFailure":
		signal.Moment, signal.Unfinished = harness.TurnEnd, true
	case "SessionEnd":
		signal.Moment, signal.Cause = harness.End, record.EndCause(fields)
	}
}
