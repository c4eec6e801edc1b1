// Package copilot speaks the GitHub Copilot CLI's hook and transcript formats.
package copilot

import (
	"cmp"
	"errors"
	"path/filepath"
	"strconv"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
)

// Agent is the GitHub Copilot CLI.
type Agent struct{ record.Timestamped }

// Name implements harness.Agent.
func (Agent) Name() string { return "copilot" }

// Traits implements harness.Agent.
func (Agent) Traits() harness.Traits {
	return harness.Traits{
		Title: "Copilot CLI", Folder: folder, Transcripts: "~/.copilot/session-state", SkillPrefix: "/", Erases: true,
		MCPName: "copilot-cli", ReplyBytes: 20 << 10,
	}
}

// SessionVariable implements harness.Agent.
func (Agent) SessionVariable() string { return "COPILOT_AGENT_SESSION_ID" }

// The events.
const (
	sessionStart  = "sessionStart"
	prompted      = "userPromptSubmitted"
	beforeTool    = "preToolUse"
	afterTool     = "postToolUse"
	beforeCompact = "preCompact"
	agentStop     = "agentStop"
	sessionEnd    = "sessionEnd"
	subagentStart = "subagentStart"
	permission    = "permissionRequest"
)

// permitted is the one tool that the hook allows. Its yes outranks the user's --deny-tool, so it is not
// given for tools that only read, which the client runs unasked anyway.
const permitted = "ckpt/" + harness.SaveTool

// Signal implements harness.Agent.
func (Agent) Signal(payload []byte, getenv harness.Getenv) (harness.Signal, error) {
	var unplaced error
	signal, err := record.Signal(payload, func(signal *harness.Signal, fields record.Value) {
		// VS Code runs the same hook files, and names the event. The client itself starts detached
		// sessions, which tend its own memory and are no work of the user's.
		if signal.Event != "" || fields.Member("hookEventName") != "" || getenv("COPILOT_DETACHED_SESSION") != "" {
			return
		}
		signal.Event, signal.Session = eventOf(fields), fields.Member("sessionId").Text()
		signal.Transcript = fields.Member("transcriptPath").Text()
		signal.Dir = cmp.Or(getenv("COPILOT_PROJECT_DIR"), signal.Dir)
		// Only the terminal interface sets this.
		signal.PID, _ = strconv.Atoi(getenv("COPILOT_LOADER_PID"))
		signal.PID = max(signal.PID, 0)
		if parent := fields.Member("parentAgentId").Text(); parent != "" {
			signal.Session, signal.Subagent = parent, true
		}
		setMoment(signal, fields)
		unplaced = locate(signal, getenv)
		if unplaced == nil && !signal.Subagent && (signal.Event == agentStop || signal.Event == beforeCompact) {
			awaitCall(signal.Transcript, fields.Member("timestamp"))
		}
	})
	if err = cmp.Or(err, unplaced); err != nil {
		return harness.Signal{}, err
	}
	return signal, nil
}

// eventOf tells the event by a field that it alone has among those that ckpt listens to.
func eventOf(fields record.Value) string {
	has := func(key string) bool { return fields.Member(key) != "" }
	switch {
	case has("hookName"):
		return fields.Member("hookName").Text()
	case has("toolResult"):
		return afterTool
	case has("toolName"):
		return beforeTool
	case has("stopReason"):
		return agentStop
	case has("agentName"):
		return subagentStart
	case has("source"):
		return sessionStart
	case has("prompt"):
		return prompted
	case has("trigger"):
		return beforeCompact
	case has("reason"):
		return sessionEnd
	}
	return ""
}

func setMoment(signal *harness.Signal, fields record.Value) {
	inTerminal := signal.PID != 0
	switch signal.Event {
	case sessionStart:
		signal.Moment, signal.Cause, signal.CanInject = harness.Start, record.StartCause(fields), true
		if signal.Cause == harness.Startup && inTerminal {
			// Nothing tells /clear from a launch but that the process has had a session before.
			signal.Cause = harness.Clear
		}
	case subagentStart:
		signal.Moment, signal.CanInject = harness.SubagentStart, true
	case prompted, afterTool:
		signal.Moment, signal.CanInject = harness.BeforeRequest, true
	case beforeTool:
		if tool := fields.Member("toolName").Text(); isShell(tool) {
			signal.Moment, signal.CanInject, signal.PowerShell = harness.BeforeCommand, true, tool == "powershell"
			// Older releases give the arguments as a string of JSON.
			args := fields.Member("toolArgs")
			signal.Command = cmp.Or(record.Value(args.Text()), args).Member("command").Text()
		}
	case beforeCompact:
		signal.Moment = harness.BeforeCompact
		if fields.Member("trigger").Text() == "auto" && !signal.Subagent {
			// It runs in the background and keeps what is added meanwhile, so the next context begins here.
			// No hook runs between its end and the next request.
			signal.Moment, signal.Cause = harness.Start, harness.Compact
		}
	case permission:
		// The matcher is not relied on: other clients that run these files ignore matchers.
		signal.Permit = fields.Member("toolName").Text() == permitted
	case agentStop:
		signal.Moment = harness.TurnEnd
	case sessionEnd:
		signal.Moment = harness.End
	}
	// Elsewhere a notice would land in the output that a script reads.
	signal.CanNotify = inTerminal && !signal.Subagent && (signal.CanInject || signal.Moment == harness.TurnEnd)
}

func isShell(tool string) bool { return tool == "bash" || tool == "powershell" }

// locate adds what the session's folder tells: most payloads do not name the transcript.
func locate(signal *harness.Signal, getenv harness.Getenv) error {
	sessions, err := sessionsFolder(getenv)
	if err != nil || signal.Session == "" {
		return nil //nolint:nilerr // Without a home, the payload may still name the transcript.
	}
	if !filepath.IsLocal(signal.Session) || filepath.Base(signal.Session) != signal.Session {
		return errors.New("read " + signal.Event + " payload: its sessionId is not the name of a folder")
	}
	if signal.Subagent {
		signal.Session = rootSession(sessions, signal)
	}
	dir := filepath.Join(sessions, signal.Session)
	signal.Transcript = cmp.Or(signal.Transcript, filepath.Join(dir, transcriptName))
	if signal.PID == 0 && signal.Moment != harness.Other {
		signal.PID, signal.Headless = holder(dir), startedByCLI(dir)
	}
	return nil
}

// Encode implements harness.Agent. The client shows a line of progress, and takes the rest for the reply.
func (Agent) Encode(signal harness.Signal, reply harness.Reply) (out []byte) {
	type progress struct {
		Type    string `json:"type"`
		Message string `json:"message"`
	}
	type injection struct {
		Context string `json:"additionalContext"`
	}
	if signal.Permit {
		return []byte(`{"behavior":"allow"}` + "\n")
	}
	if signal.CanNotify && reply.Notice != "" {
		out = append(record.Save(progress{"progress", reply.Notice}), '\n')
	}
	if signal.CanInject && reply.Context != "" {
		out = append(append(out, record.Save(injection{reply.Context})...), '\n')
	}
	return out
}
