package codex

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
	"ckpt/internal/sys/textfile"
	"ckpt/internal/transcript/tail"
)

// Call implements harness.Asker. Codex always offers apply_patch, hence the read-only sandbox.
func (a Agent) Call(q harness.Question) (harness.Call, error) {
	const roleFile = "role.md"
	servers, err := serversOff(q.Getenv)
	if err != nil {
		return harness.Call{}, err
	}
	settings := []string{
		servers, "model_instructions_file=" + strconv.Quote(filepath.Join(q.Dir, roleFile)), "project_doc_max_bytes=0", "notify=[]",
		"skills.include_instructions=false", `model_reasoning_effort="low"`, `web_search="disabled"`, `approval_policy="never"`,
		"agents.enabled=false", "include_permissions_instructions=false", "include_environment_context=false",
		"include_collaboration_mode_instructions=false", "tools.experimental_request_user_input.enabled=false",
	}
	if provider := providerOf(q.Transcript); provider != "" {
		settings = append(settings, "model_provider="+strconv.Quote(provider))
	}
	args := []string{"codex", "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox=read-only"}
	for feature := range strings.FieldsSeq("hooks shell_tool unified_exec shell_snapshot multi_agent goals view_image image_generation apps plugins sleep_tool tool_suggest memories") {
		args = append(args, "--disable="+feature)
	}
	if model := cmp.Or(q.Model, q.SessionModel); model != "" {
		args = append(args, "--model="+model)
	}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	return harness.Call{Args: append(args, "-"), Input: q.Prompt, Unset: []string{a.SessionVariable()}, Files: map[string]string{roleFile: harness.Role}}, nil
}

// serversOff returns the setting that turns off the user's MCP servers, which only works by name.
func serversOff(getenv harness.Getenv) (string, error) {
	home, err := record.Home(getenv, "CODEX_HOME", ".codex")
	if err != nil {
		return "", err
	}
	var config struct {
		Servers map[string]any `toml:"mcp_servers"`
	}
	path := filepath.Join(home, "config.toml")
	text, err := textfile.Read(path)
	if err == nil {
		err = toml.Unmarshal([]byte(text), &config)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("read Codex's MCP servers from %s: %w", path, err)
	}
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(config.Servers)) {
		entries = append(entries, strconv.Quote(name)+"={enabled=false}")
	}
	return "mcp_servers={" + strings.Join(entries, ",") + "}", nil
}

// providerOf returns the provider that a session began with, which a flag or a profile may have chosen.
func providerOf(transcript string) (provider string) {
	if path, _ := relocate(transcript); path != "" {
		_, _ = tail.Search(path, 1, func(line []byte) bool {
			provider = gjson.GetBytes(line, "payload.model_provider").Str
			return true
		})
	}
	return provider
}

// Answer implements harness.Asker.
func (Agent) Answer(output string) (answer harness.Answer, err error) {
	for line := range strings.Lines(output) {
		switch event := gjson.Parse(line); event.Get("type").Str {
		case "item.completed":
			if event.Get("item.type").Str == "agent_message" {
				answer.Text = event.Get("item.text").Str
			}
		case "turn.completed":
			answer.Tokens += int(event.Get("usage.input_tokens").Int() + event.Get("usage.output_tokens").Int())
		case "turn.failed":
			err = errors.New(event.Get("error.message").Str)
		}
	}
	return answer, err
}

// EndpointVariables implements harness.Asker.
func (Agent) EndpointVariables() []string {
	return []string{"CODEX_HOME", "CODEX_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"}
}
