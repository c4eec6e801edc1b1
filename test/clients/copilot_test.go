//go:build clients

package clients

import (
	"slices"
	"testing"

	"ckpt/internal/testbed"
)

// newCopilot sets up Copilot CLI for a user who trusts the project, and lets it edit, run commands and keep notes.
func newCopilot(t *testing.T, h *testbed.Home) *client {
	t.Helper()
	c := newClient(t, h, "copilot", chatAPI{asksForSummary: "detailed summary", tool: copilotTool})
	c.Home = c.With("COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_PROVIDER_BASE_URL="+c.model.url, "COPILOT_MODEL=scripted",
		"COPILOT_PROVIDER_MAX_PROMPT_TOKENS=100000", "COPILOT_PROVIDER_MAX_OUTPUT_TOKENS=4000",
		// The program unpacks itself at its first start, which need not be repeated for each test.
		"COPILOT_PKG_CACHE_HOME="+npmPath(".cache/copilot"))
	c.program = nativeProgram(t, "@github/copilot-linux*/copilot")
	c.interactiveArgs = []string{"--allow-tool=shell", "--allow-tool=write", "--allow-tool=ckpt(remember)", "--allow-all-paths"}
	c.headlessArgs, c.resumeArgs = append(slices.Clone(c.interactiveArgs), "-p"), []string{"--continue"}
	c.ready, c.busy = "help", "esc interrupt"
	c.quitCommand = "/exit"
	c.compactCommand, c.compacted, c.fullContext = "/compact", "ompact", 90_000
	c.Write(c.homePath(".copilot/config.json"), encode(object{"trustedFolders": []string{h.Project}}))
	return c
}

func copilotTool(s step) (name string, args object) {
	switch {
	case s.run != "":
		return "bash", object{"command": s.run, "description": "Run it"}
	case s.write != "":
		return "create", object{"path": s.write, "file_text": s.content}
	case s.tool != "":
		return s.tool, s.args
	}
	return "ckpt-" + s.call, s.args
}
