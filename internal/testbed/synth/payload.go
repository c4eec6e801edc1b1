package synth

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"ckpt/internal/harness"
)

// signaller is a dialect whose payloads are not shaped as Claude Code's are.
type signaller interface {
	// payload returns what the client sends where Claude Code would send this event with these members.
	payload(event string, members []string) []byte
}

// Payload returns the hook payload of any event. fields are further members, such as `"agent_id":"a1"`.
func (s *Session) Payload(event string, fields ...string) []byte {
	if own, ok := s.dialect.(signaller); ok {
		return own.payload(event, fields)
	}
	members := []string{
		`"session_id":` + quote(s.ID), `"transcript_path":` + quote(s.Path), `"cwd":` + quote(s.Dir), `"hook_event_name":` + quote(event),
	}
	if s.Agent == "gemini" {
		members = append(members, `"timestamp":`+s.stamp())
	} else if event != "SessionEnd" {
		members = append(members, `"model":`+quote(s.Model))
	}
	return []byte("{" + strings.Join(append(members, fields...), ",") + "}")
}

// Env returns the variables that the client gives its hooks, as NAME=value.
func (s *Session) Env() []string {
	switch dialect := s.dialect.(type) {
	case *claude:
		env := []string{"CLAUDE_PROJECT_DIR=" + s.Dir, "CLAUDE_CODE_SESSION_ID=" + s.ID, "CLAUDE_CODE_ENTRYPOINT=" + dialect.entrypoint()}
		if s.PID != 0 {
			env = append(env, "CLAUDE_PID="+strconv.Itoa(s.PID))
		}
		return env
	case *copilot:
		home := filepath.Dir(filepath.Dir(filepath.Dir(s.Path)))
		return []string{"COPILOT_HOME=" + home, "COPILOT_PROJECT_DIR=" + s.Dir, "CLAUDE_PROJECT_DIR=" + s.Dir, "COPILOT_LOADER_PID=" + strconv.Itoa(s.PID)}
	case *opencode:
		return []string{"OPENCODE_DB=" + strings.TrimSuffix(s.Path, "#"+s.ID)}
	case *gemini:
		return []string{"GEMINI_PROJECT_DIR=" + s.Dir, "CLAUDE_PROJECT_DIR=" + s.Dir, "GEMINI_SESSION_ID=" + s.ID}
	}
	return nil
}

// either returns the name that Claude Code and Codex share, or Gemini CLI's.
func (s *Session) either(shared, gemini string) string {
	if s.Agent == "gemini" {
		return gemini
	}
	return shared
}

// OnStart returns a SessionStart payload. Only Claude Code and Codex send one after a compaction: elsewhere
// the next chance to restore is the next prompt, whose payload is returned instead.
func (s *Session) OnStart(cause harness.Cause) []byte {
	if s.Agent != "claude" && s.Agent != "codex" && cause == harness.Compact {
		return s.OnPrompt("Go on.")
	}
	return s.Payload("SessionStart", fmt.Sprintf(`"source":%q`, cause))
}

// OnPrompt returns the payload of a prompt on its way to the model.
func (s *Session) OnPrompt(text string) []byte {
	return s.Payload(s.either("UserPromptSubmit", "BeforeAgent"), `"prompt":`+quote(text))
}

// OnCommand returns the payload of a shell command that is about to run.
func (s *Session) OnCommand(command string) []byte {
	return s.Payload(s.either("PreToolUse", "BeforeTool"),
		`"tool_name":`+quote(s.either("Bash", "run_shell_command")), `"tool_input":{"command":`+quote(command)+`}`)
}

// OnCompact returns the payload of a compaction that the user has asked for.
func (s *Session) OnCompact() []byte {
	return s.Payload(s.either("PreCompact", "PreCompress"), `"trigger":"manual"`)
}

// OnStop returns the payload of a finished turn.
func (s *Session) OnStop(lastMessage string) []byte {
	return s.Payload(s.either("Stop", "AfterAgent"),
		`"stop_hook_active":false`, quote(s.either("last_assistant_message", "prompt_response"))+":"+quote(lastMessage))
}

// OnEnd returns a SessionEnd payload. An empty cause is the client exiting; Codex never gives another.
func (s *Session) OnEnd(cause harness.Cause) []byte {
	reason := string(cause)
	if reason == "" || s.Agent == "codex" {
		reason = s.either("other", "exit")
	}
	return s.Payload("SessionEnd", `"reason":`+quote(reason))
}
