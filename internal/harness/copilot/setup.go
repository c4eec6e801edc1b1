package copilot

import (
	"cmp"
	"path/filepath"
	"time"

	"ckpt/internal/harness"
)

// Setup says where ckpt goes in Copilot CLI's settings.
func Setup() harness.Setup {
	return harness.Setup{Name: "copilot", Programs: []string{"copilot"}, Sites: func(at harness.Place) []harness.Site {
		dir := at.Dir(folder, homeVariable)
		signs, servers, settings := []string{dir}, "mcp-config.json", "settings.json"
		advice := ""
		if at.Project != "" {
			// Most repositories have .github, so it is no sign of this client.
			dir, signs, servers, settings = filepath.Join(at.Project, ".github"), nil, "mcp.json", "copilot/settings.json"
			advice = "Copilot CLI runs a project's hooks only in folders that you have told it to trust."
		}
		return []harness.Site{{
			Title: "Copilot CLI", Agent: "copilot", Signs: signs, Advice: advice,
			Hooks:      hookFile(dir, "ckpt.json", hookList()...),
			ServerFile: filepath.Join(dir, servers),
			// The client's own list of allowed tools is for one folder at a time.
			Permits: harness.Permits{Hooks: hookFile(dir, "ckpt-tools.json", harness.Hook{Event: permission, Matcher: permitted, Timeout: harness.HookTimeout})},
			Skills: harness.SkillFiles{
				Own:    harness.Pattern{Dir: dir, Name: "skills/" + harness.SkillFile},
				Rivals: []harness.Pattern{{Dir: cmp.Or(at.Project, at.Home), Name: ".agents/skills/" + harness.SkillFile}},
			},
			Review: func() (harness.Verdict, error) { return review(filepath.Join(dir, settings)), nil },
		}}
	}}
}

// hookList names the events in camel case. Claude Code's names would give payloads in its form, and lose most replies.
func hookList() []harness.Hook {
	return []harness.Hook{
		{Event: sessionStart, Timeout: harness.HookTimeout},
		{Event: prompted, Timeout: harness.HookTimeout},
		{Event: beforeTool, Matcher: "bash|powershell", Timeout: harness.HookTimeout},
		{Event: afterTool, Timeout: harness.HookTimeout},
		{Event: beforeCompact, Timeout: harness.HookTimeout},
		{Event: agentStop, Timeout: harness.HookTimeout},
		{Event: sessionEnd, Timeout: harness.ExitTimeout},
		{Event: subagentStart, Timeout: harness.HookTimeout},
	}
}

func hookFile(dir, name string, hooks ...harness.Hook) harness.HookFile {
	return harness.HookFile{
		Path: filepath.Join(dir, "hooks", name), Key: "hooks", Hooks: hooks, Flat: true, TimeoutUnit: time.Second, Windows: harness.PowerShell,
	}
}
