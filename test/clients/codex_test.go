//go:build clients

package clients

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"ckpt/internal/testbed"
)

const codexConfig = `model_provider = "scripted"
approval_policy = "never"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
web_search = "disabled"

[analytics]
enabled = false

[features]
apps = false
plugins = false
daemon_updates = false

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects.%q]
trust_level = "trusted"
`

// newCodex sets up Codex for a user who trusts the project. It never asks for approval, so a tool
// that needs it fails.
func newCodex(t *testing.T, h *testbed.Home) *client {
	t.Helper()
	c := newClient(t, h, "codex", responsesAPI{})
	c.Home = c.With("SCRIPTED_KEY=scripted")
	c.program = nativeProgram(t, "@openai/codex-*/vendor/*/bin/codex")
	c.headlessArgs = []string{"exec", "--"}
	if !isolated {
		c.interactiveArgs = []string{"--no-daemon"}
	}
	c.resumeArgs = []string{"resume", "--last"}
	c.ready, c.busy = "for shortcuts", "esc to interrupt"
	c.compactCommand, c.compacted, c.fullContext = "/compact", "Context compacted", 250_000
	c.Write(c.homePath(".codex/config.toml"), fmt.Sprintf(codexConfig, c.model.url, h.Project))
	return c
}

// trustHooks approves every hook, as a user of Codex does once after installing them. It returns how many there are.
func (c *client) trustHooks() int {
	c.t.Helper()
	call, stop := c.appServer()
	defer stop()
	approved := object{}
	for _, hook := range call("hooks/list", object{"cwds": []string{c.Project}}).Get("data.0.hooks").Array() {
		approved[hook.Get("key").Str] = object{"trusted_hash": hook.Get("currentHash").Str}
	}
	call("config/batchWrite", object{"edits": []object{{"keyPath": "hooks.state", "mergeStrategy": "upsert", "value": approved}}})
	return len(approved)
}

// appServer starts Codex's JSON-RPC server. call returns the result of a request, which must succeed.
func (c *client) appServer() (call func(method string, params object) gjson.Result, stop func()) {
	c.t.Helper()
	cmd := c.command("app-server")
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		c.t.Fatal(err)
	}
	hung := time.AfterFunc(hungLimit, func() { kill(cmd.Process.Pid) })
	replies := json.NewDecoder(out)
	call = func(method string, params object) gjson.Result {
		c.t.Helper()
		fmt.Fprintln(in, encode(object{"id": method, "method": method, "params": params}))
		for {
			var raw json.RawMessage
			if err := replies.Decode(&raw); err != nil {
				c.t.Fatalf("codex app-server, %s: %v", method, err)
			}
			if reply := gjson.ParseBytes(raw); reply.Get("id").Str == method {
				if reply.Get("error").Exists() {
					c.t.Fatalf("codex app-server: %s", raw)
				}
				return reply.Get("result")
			}
		}
	}
	call("initialize", object{"clientInfo": object{"name": "test", "version": "1"}, "capabilities": object{"experimentalApi": true}})
	return call, func() {
		_ = in.Close()
		_ = cmd.Wait()
		hung.Stop()
	}
}

// sealedSummary stands for the encrypted result of a compaction on the server.
const sealedSummary = "c2VhbGVkIHN1bW1hcnk"

// responsesAPI is OpenAI's Responses API, with a model that calls its tools from JavaScript as Codex's default one does.
type responsesAPI struct{}

func (responsesAPI) purpose(r *http.Request, body gjson.Result) purpose {
	switch kind := gjson.Get(r.Header.Get("X-Codex-Turn-Metadata"), "request_kind").Str; {
	case strings.Contains(kind, "compact"):
		return forSummary
	case kind != "turn" || body.Get("text.format.schema").Exists():
		return forChore
	}
	return forTurn
}

func (responsesAPI) respond(w http.ResponseWriter, body gjson.Result, _ purpose, s step, id int) {
	events := []object{{"type": "response.created", "response": object{"id": fmt.Sprint("resp_", id)}}}
	item := func(item object) { events = append(events, object{"type": "response.output_item.done", "item": item}) }
	if body.Get(`input.#(type=="compaction_trigger")`).Exists() {
		item(object{"type": "compaction", "id": fmt.Sprint("cmp_", id), "encrypted_content": sealedSummary})
	} else if s.say != "" {
		phase := "final_answer"
		if s.usesTool() {
			phase = "commentary"
		}
		item(object{
			"type": "message", "id": fmt.Sprint("msg_", id), "role": "assistant", "phase": phase,
			"content": []object{{"type": "output_text", "text": s.say}},
		})
	}
	if s.tool != "" {
		call := object{"type": "function_call", "call_id": fmt.Sprint("call_", id), "name": s.tool, "arguments": "{}"}
		if s.server != "" {
			call["namespace"], call["arguments"] = s.server, encode(s.args)
		}
		item(call)
	} else if s.usesTool() {
		name, input := codexTool(s)
		item(object{
			"type": "custom_tool_call", "call_id": fmt.Sprint("call_", id), "name": "exec",
			"input": fmt.Sprintf("text(await tools.%s(%s));", name, encode(input)),
		})
	}
	usage := object{"input_tokens": s.tokens, "output_tokens": 50, "total_tokens": s.tokens + 50}
	sendEvents(w, append(events, object{"type": "response.completed", "response": object{"id": fmt.Sprint("resp_", id), "usage": usage}})...)
}

func codexTool(s step) (name string, input any) {
	switch {
	case s.run != "":
		return "exec_command", object{"cmd": s.run}
	case s.write != "":
		lines := strings.ReplaceAll(strings.TrimSuffix(s.content, "\n"), "\n", "\n+")
		return "apply_patch", fmt.Sprintf("*** Begin Patch\n*** Add File: %s\n+%s\n*** End Patch\n", s.write, lines)
	}
	return "mcp__ckpt__" + s.call, s.args
}
