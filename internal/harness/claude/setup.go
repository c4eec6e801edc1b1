package claude

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"ckpt/internal/harness"
	"ckpt/internal/sys/textfile"
)

// Setup says where ckpt goes in Claude Code's settings.
func Setup() harness.Setup {
	return harness.Setup{Name: "claude", Programs: []string{"claude"}, Sites: func(at harness.Place) []harness.Site {
		site := SiteIn(at.Dir(".claude", "CLAUDE_CONFIG_DIR"))
		// By default .claude.json lies beside the config folder, not in it.
		site.ServerFile = filepath.Join(cmp.Or(at.Getenv("CLAUDE_CONFIG_DIR"), at.Home), ".claude.json")
		if at.Project != "" {
			site.ServerFile = filepath.Join(at.Project, ".mcp.json")
			site.Advice = "Claude Code asks once before it starts a project's MCP server."
		}
		return []harness.Site{site}
	}}
}

// SiteIn describes a Claude Code whose config folder is dir.
func SiteIn(dir string) harness.Site {
	settings := filepath.Join(dir, "settings.json")
	return harness.Site{
		Title: "Claude Code", Agent: "claude", Signs: []string{dir},
		Hooks: harness.HookFile{
			Path: settings, Key: "hooks", TimeoutUnit: time.Second, BOM: true,
			Hooks: append(harness.CommonHooks("Bash|PowerShell|ExitWorktree"), harness.Hook{Event: "StopFailure", Timeout: harness.HookTimeout}),
		},
		ServerFile: filepath.Join(dir, ".claude.json"),
		Permits:    harness.Permits{Path: settings, List: []string{"permissions", "allow"}, Prefix: "mcp__ckpt__"},
		Skills: harness.SkillFiles{
			Own:    harness.Pattern{Dir: dir, Name: "skills/" + harness.SkillFile},
			Rivals: []harness.Pattern{{Dir: dir, Name: "commands/*.md"}},
		},
		Review: func() (harness.Verdict, error) { return reviewSettings(settings) },
	}
}

func reviewSettings(path string) (harness.Verdict, error) {
	var verdict harness.Verdict
	text, err := textfile.Read(path)
	if gjson.Get(text, "disableAllHooks").Bool() {
		verdict.Off = "disableAllHooks in " + path
	}
	for name, enabled := range gjson.Get(text, "enabledPlugins").Map() {
		verdict.Plugin = verdict.Plugin || strings.HasPrefix(name, "ckpt@") && enabled.Bool()
	}
	return verdict, err
}
