package claude

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
)

// Setup says where ckpt goes in Claude Code's settings.
func Setup() harness.Setup {
	return harness.Setup{Name: "claude", Programs: []string{"claude"}, Sites: func(at harness.Place) []harness.Site {
		site := SiteIn(at.Dir(".claude", "CLAUDE_CONFIG_DIR"))
		// By default .claude.json lies beside the config folder, not in it.
		site.ServerFile = filepath.Join(cmp.Or(at.Getenv("CLAUDE_CONFIG_DIR"), at.Home), ".claude.json")
		site.Review = func() (harness.Verdict, error) {
			if at.Project != "" {
				return review(site.Hooks.Path, filepath.Join(at.Project, ".claude", localSettingsFile)), nil
			}
			verdict := review(site.Hooks.Path)
			verdict.Off = cmp.Or(managedBan(verdict.Plugin, at.Getenv), verdict.Off)
			return verdict, nil
		}
		if at.Project != "" {
			site.ServerFile = filepath.Join(at.Project, ".mcp.json")
			site.Advice = "Claude Code asks once before it starts a project's MCP server."
		}
		return []harness.Site{site}
	}}
}

// SiteIn describes a Claude Code whose config folder is dir.
func SiteIn(dir string) harness.Site {
	settings := filepath.Join(dir, settingsFile)
	return harness.Site{
		Title: "Claude Code", Agent: "claude", Signs: []string{dir},
		Hooks: harness.HookFile{
			Path: settings, Key: "hooks", TimeoutUnit: time.Second, BOM: true,
			Windows: harness.NoShell, // The shell is Git Bash, or else PowerShell, and no line suits both.
			Hooks:   append(harness.CommonHooks("Bash|PowerShell|ExitWorktree"), harness.Hook{Event: "StopFailure", Timeout: harness.HookTimeout}),
		},
		ServerFile: filepath.Join(dir, ".claude.json"),
		Permits:    harness.Permits{Path: settings, List: []string{"permissions", "allow"}, Prefix: "mcp__ckpt__"},
		Skills: harness.SkillFiles{
			Own:    harness.Pattern{Dir: dir, Name: "skills/" + harness.SkillFile},
			Rivals: []harness.Pattern{{Dir: dir, Name: "commands/*.md"}},
		},
		Review: func() (harness.Verdict, error) { return review(settings), nil },
	}
}

// review reads the files of one place, the weakest first.
func review(paths ...string) (verdict harness.Verdict) {
	files := record.ReadSettings("", paths...)
	if off, path := record.Strongest(files, "disableAllHooks"); off.Bool() {
		verdict.Off = "disableAllHooks in " + path
	}
	for _, file := range files {
		for name, enabled := range file.Get("enabledPlugins").ForEach {
			verdict.Plugin = verdict.Plugin || strings.HasPrefix(name.Str, "ckpt@") && enabled.Bool()
		}
	}
	return verdict
}
