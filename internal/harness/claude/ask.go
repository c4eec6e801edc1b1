package claude

import (
	"cmp"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"ckpt/internal/harness"
)

// Call implements harness.Asker. It is --safe-mode that keeps hooks out; --bare would lose the login.
// The session's model is not passed on, since a cloud provider knows it by another name than the transcript does.
func (a Agent) Call(q harness.Question) (harness.Call, error) {
	call := harness.Call{
		Args: []string{
			"claude", "-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence",
			"--system-prompt", harness.Role, "--output-format", "json",
		},
		Input: q.Prompt,
		// An @path in the prompt would attach that file.
		Env:   []string{"CLAUDE_CODE_DISABLE_ATTACHMENTS=1"},
		Unset: []string{a.SessionVariable(), "CLAUDECODE", "CLAUDE_PID", "CLAUDE_PROJECT_DIR", "CLAUDE_ENV_FILE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT"},
	}
	if q.Model != "" {
		call.Args = append(call.Args, "--model="+q.Model)
	}
	return call, nil
}

// Answer implements harness.Asker. A refusal has the subtype "success" too.
func (Agent) Answer(output string) (harness.Answer, error) {
	result := gjson.Parse(output)
	if result.IsArray() { // With `verbose` in its settings, the client prints every message.
		result = result.Get(`#(type=="result")`)
	}
	answer := harness.Answer{Text: result.Get("result").Str}
	for key, count := range result.Get("usage").ForEach {
		if strings.HasSuffix(key.Str, "put_tokens") {
			answer.Tokens += int(count.Int())
		}
	}
	if result.Get("is_error").Bool() {
		return answer, errors.New(cmp.Or(answer.Text, result.Get("errors.0").Str, result.Get("subtype").Str))
	}
	return answer, nil
}

// EndpointVariables implements harness.Asker.
func (Agent) EndpointVariables() []string {
	return []string{
		"CLAUDE_CONFIG_DIR", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "CLAUDE_CODE_USE_BEDROCK", "ANTHROPIC_BEDROCK_BASE_URL",
		"CLAUDE_CODE_USE_VERTEX", "ANTHROPIC_VERTEX_BASE_URL", "CLAUDE_CODE_USE_FOUNDRY", "ANTHROPIC_FOUNDRY_BASE_URL",
	}
}
