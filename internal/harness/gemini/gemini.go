// Package gemini speaks the Gemini CLI's hook and transcript formats.
package gemini

import (
	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
)

// Agent is the Gemini CLI.
type Agent struct {
	record.Replier
	record.Timestamped
}

// Name implements harness.Agent.
func (Agent) Name() string { return "gemini" }

// Traits implements harness.Agent.
func (Agent) Traits() harness.Traits {
	return harness.Traits{
		Title: "Gemini CLI", Folder: ".gemini", Transcripts: "~/.gemini/tmp", SkillPrefix: "/", FolderOption: "--include-directories",
		MCPName: "gemini-cli-mcp-client", ObjectsOnly: true,
	}
}

// SessionVariable implements harness.Agent.
func (Agent) SessionVariable() string { return "GEMINI_SESSION_ID" }

// Signal implements harness.Agent. Nothing that a hook is given names the client's process, or
// says whether it is headless.
func (Agent) Signal(payload []byte, getenv harness.Getenv) (harness.Signal, error) {
	return record.Signal(payload, func(signal *harness.Signal, fields record.Value) {
		if dir := getenv("GEMINI_PROJECT_DIR"); dir != "" {
			signal.Dir = dir
		}
		switch signal.Event {
		case "SessionStart":
			signal.Moment, signal.Cause = harness.Start, record.StartCause(fields)
			// Context is lost after /clear and an interactive resume; the next BeforeAgent can give it.
			signal.CanInject, signal.CanNotify = signal.Cause == harness.Startup, true
			if signal.Cause == harness.Resume {
				// The path is that of a stub, which the client deletes.
				signal.Transcript = ""
			}
		case "BeforeAgent", "AfterTool":
			signal.Moment, signal.CanInject, signal.CanNotify = harness.BeforeRequest, true, true
		case "BeforeTool":
			if fields.Member("tool_name").Text() == shellTool {
				signal.Moment, signal.Command = harness.BeforeCommand, fields.Get("tool_input.command").Text()
				signal.CanNotify = true
			}
		case "PreCompress":
			// The automatic one runs before every request, whether or not anything is compressed.
			if fields.Member("trigger").Text() == "manual" {
				signal.Moment = harness.BeforeCompact
			}
		case "AfterAgent":
			// prompt_response joins all the prose of the turn, which is in the transcript by now.
			signal.Moment, signal.CanNotify = harness.TurnEnd, true
		case "SessionEnd":
			signal.Moment, signal.Cause = harness.End, record.EndCause(fields)
		}
	})
}
