//go:build clients

package clients

import (
	"testing"

	"ckpt/internal/testbed"
)

// newOpenCode sets up OpenCode for a user who is asked about every tool but a few.
func newOpenCode(t *testing.T, h *testbed.Home) *client {
	t.Helper()
	c := newClient(t, h, "opencode", chatAPI{asksForSummary: "summarization", tool: openCodeTool})
	c.Home = c.With("OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1", "npm_config_offline=true")
	c.program = nativeProgram(t, "opencode-linux-*/bin/opencode")
	c.headlessArgs, c.resumeArgs = []string{"run", "--title=Test"}, []string{"--continue"}
	c.ready, c.busy = "ctrl+p commands", "esc interrupt"
	c.clearCommand, c.quitCommand = "/new", "/exit"
	c.compactCommand, c.compacted, c.fullContext = "/compact", "Compaction", 99_000
	c.Write(c.homePath(".config/opencode/opencode.jsonc"), "// The user's own.\n"+encode(object{
		"$schema": "https://opencode.ai/config.json", "model": "scripted/one", "share": "disabled", "snapshot": false,
		"permission": object{
			"*": "ask", "bash": "allow", "edit": "allow", "todowrite": "allow", "task": "allow", "external_directory": "allow", "ckpt_remember": "allow",
		},
		"provider": object{"scripted": object{
			"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": c.model.url, "apiKey": "scripted"},
			"models": object{"one": object{"limit": object{"context": 100_000, "output": 4000}}},
		}},
	}))
	c.skipPluginTypes(c.homePath(".config/opencode"))
	return c
}

// skipPluginTypes has OpenCode find its npm package for plugins in a config folder. With any plugin there it waits
// for that package at its start, which offline can take a minute.
func (c *client) skipPluginTypes(dir string) {
	c.Write(dir+"/node_modules/.keep", "")
	c.Write(dir+"/package-lock.json", `{"packages":{"":{"dependencies":{"@opencode-ai/plugin":"*"}}}}`)
}

func openCodeTool(s step) (name string, args object) {
	switch {
	case s.run != "":
		return "bash", object{"command": s.run}
	case s.write != "":
		return "write", object{"filePath": s.write, "content": s.content}
	case s.tool != "":
		return s.tool, s.args
	}
	return "ckpt_" + s.call, s.args
}
