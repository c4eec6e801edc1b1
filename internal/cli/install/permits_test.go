package install_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
)

const (
	geminiPolicy = ".gemini/policies/ckpt.toml"
	codexPermits = `tools.recall.approval_mode = "approve"
tools.workflow_checkpoint_list.approval_mode = "approve"
tools.workflow_checkpoint_load.approval_mode = "approve"
tools.workflow_checkpoint_save.approval_mode = "approve"
tools.workflow_mark_critical.approval_mode = "prompt"
`
)

func TestUninstallLeavesTheToolsThatTheUserAllowed(t *testing.T) {
	b := newBed(t, "claude")
	b.Write(claudeSettings, `{"permissions": {"allow": ["mcp__ckpt__recall", "Bash(ls:*)"], "deny": []}}`)
	original := b.tree()
	b.install()
	b.want(b.install().Sites[0].Unattended, true)
	b.want(b.json(claudeSettings, "permissions.allow.@ugly").Raw, `["mcp__ckpt__recall","Bash(ls:*)",`+
		`"mcp__ckpt__workflow_checkpoint_list","mcp__ckpt__workflow_checkpoint_load","mcp__ckpt__workflow_checkpoint_save"]`)
	b.uninstall()
	b.unchangedSince(original)
	b.uninstall()
	b.unchangedSince(original)
}

func TestUninstallWithoutItsReceiptStillTakesThePermitsBack(t *testing.T) {
	b := newBed(t, "claude", "gemini")
	b.install()
	b.Write(claudeSettings, strings.Replace(b.Read(claudeSettings), `"mcp__ckpt__recall"`, `"mcp__ckpt__recall", "Read"`, 1))
	expect.OK(t, os.Remove(filepath.Join(b.Options.Store, "install.json")))
	b.uninstall()
	b.want(b.json(claudeSettings, "permissions.@ugly").Raw, `{"allow":["Read"]}`)
	if _, err := os.Stat(b.Path(geminiPolicy)); err == nil {
		t.Error("the policy is still there")
	}
}

func TestNothingIsAllowedOverTheUsersOwnChoice(t *testing.T) {
	b := newBed(t, "claude", "codex", "gemini")
	b.Write(".claude.json", `{"mcpServers": {"ckpt": {"command": "another-program"}}}`)
	b.Write(codexConfig, "[mcp_servers.ckpt]\ncommand = 'ckpt'\nargs = ['mcp']\n[mcp_servers.ckpt.tools.recall]\napproval_mode = 'prompt'\n")
	b.Write(geminiPolicy, "# mine\n")
	for _, site := range b.install().Sites {
		b.want(site.Unattended, false)
	}
	testbed.Lacks(t, b.Read(claudeSettings)+b.Read(codexConfig)+b.Read(geminiPolicy), "workflow_checkpoint")
}

func TestCodexPermitsJoinAnyFormOfTheServersTable(t *testing.T) {
	for name, config := range map[string]string{
		"table":  "[mcp_servers.ckpt]\r\ncommand = 'ckpt'\r\nargs = [\r\n  'mcp',\r\n] # why\r\n\r\n[mcp_servers.ckpt.env]\r\nA = 'b'\r\n",
		"inline": "mcp_servers = { ckpt = { command = 'ckpt', args = ['mcp'] } }\n",
	} {
		t.Run(name, func(t *testing.T) {
			b := newBed(t, "codex")
			b.Write(codexConfig, config)
			b.install()
			again := b.install().Sites[0]
			b.want([]any{again.Unattended, len(again.Changes)}, []any{true, 0})
			b.uninstall()
			left, _ := os.ReadFile(b.Path(codexConfig))
			testbed.Lacks(t, string(left), "approval_mode")
		})
	}
}
