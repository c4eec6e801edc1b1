//go:build clients

package clients

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ckpt/internal/testbed"
)

// newClaude sets up Claude Code for a user who has signed in and trusts the project.
func newClaude(t *testing.T, h *testbed.Home) *client {
	t.Helper()
	const key = "scripted"
	c := newClient(t, h, "claude", messagesAPI{})
	c.Home = c.With("ANTHROPIC_API_KEY="+key, "ANTHROPIC_BASE_URL="+c.model.url, "DISABLE_AUTOUPDATER=1",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1")
	c.program = nativeProgram(t, "@anthropic-ai/claude-code-*/claude")
	c.interactiveArgs = []string{"--allowedTools=Bash,mcp__ckpt", "--permission-mode=acceptEdits"}
	c.headlessArgs = []string{c.interactiveArgs[0], c.interactiveArgs[1], "-p"}
	c.resumeArgs = []string{"--continue"}
	c.ready, c.busy = "accept edits on", "esc to interrupt"
	c.compactCommand, c.compacted, c.fullContext = "/compact", "Compacted", 990_000
	c.Write(c.homePath(".claude/settings.json"), "{}\n")
	c.Write(c.homePath(".claude.json"), encode(object{
		"hasCompletedOnboarding": true,
		"customApiKeyResponses":  object{"approved": []string{key}},
		"projects":               object{h.Project: object{"hasTrustDialogAccepted": true}},
	}))
	return c
}

// messagesAPI is Anthropic's Messages API.
type messagesAPI struct{}

func (messagesAPI) purpose(r *http.Request, body gjson.Result) purpose {
	asked := strings.Join(stringsIn(body.Get(`messages.@reverse.#(role=="user")`)), "\n")
	switch {
	case strings.Contains(asked, "TEXT ONLY") && strings.Contains(asked, "<summary>"):
		return forSummary
	case r.URL.Path != "/v1/messages" || !body.Get("tools.0").Exists() || strings.Contains(asked, "SUGGESTION MODE"):
		return forChore
	}
	return forTurn
}

func (messagesAPI) respond(w http.ResponseWriter, body gjson.Result, why purpose, s step, id int) {
	if why == forSummary {
		s.say = "<summary>" + s.say + "</summary>"
	}
	message := object{
		"type": "message", "id": fmt.Sprint("msg_", id), "role": "assistant", "model": body.Get("model").Str,
		"content": []object{}, "usage": object{"input_tokens": s.tokens, "output_tokens": 1},
	}
	if !body.Get("stream").Bool() {
		message["content"], message["stop_reason"], message["input_tokens"] = []object{{"type": "text", "text": s.say}}, "end_turn", s.tokens
		sendJSON(w, message)
		return
	}
	events, blocks, stop := []object{{"type": "message_start", "message": message}}, 0, "end_turn"
	block := func(start, delta object) {
		events = append(events,
			object{"type": "content_block_start", "index": blocks, "content_block": start},
			object{"type": "content_block_delta", "index": blocks, "delta": delta},
			object{"type": "content_block_stop", "index": blocks})
		blocks++
	}
	if s.say != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": s.say})
	}
	if s.usesTool() {
		name, input := claudeTool(s)
		block(object{"type": "tool_use", "id": fmt.Sprint("toolu_", id), "name": name, "input": object{}},
			object{"type": "input_json_delta", "partial_json": encode(input)})
		stop = "tool_use"
	}
	sendEvents(w, append(events,
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 50}},
		object{"type": "message_stop"})...)
}

func claudeTool(s step) (name string, input object) {
	switch {
	case s.run != "":
		return "Bash", object{"command": s.run}
	case s.tool != "":
		return s.tool, s.args
	case s.write != "":
		return "Write", object{"file_path": s.write, "content": s.content}
	}
	return "mcp__" + cmp.Or(s.server, "ckpt") + "__" + s.call, s.args
}
