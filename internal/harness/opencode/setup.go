package opencode

import (
	"cmp"
	_ "embed" // for the plugin
	"path/filepath"
	"strings"

	"ckpt/internal/harness"
	"ckpt/internal/harness/record"
)

//go:embed plugin.js
var plugin string

// Setup says where ckpt goes in OpenCode's settings.
func Setup() harness.Setup {
	return harness.Setup{Name: "opencode", Programs: []string{"opencode"}, Sites: func(at harness.Place) []harness.Site {
		dir := filepath.Join(cmp.Or(at.Getenv("XDG_CONFIG_HOME"), filepath.Join(at.Home, ".config")), "opencode")
		if at.Project != "" {
			dir = filepath.Join(at.Project, ".opencode")
		}
		const tools = "const unattended = "
		script := strings.Replace(plugin, tools+"[]", tools+string(record.Save(harness.UnattendedTools())), 1)
		root := cmp.Or(at.Project, at.Home)
		return []harness.Site{{
			Title: "OpenCode", Agent: "opencode", Signs: []string{dir},
			Hooks: harness.HookFile{Path: filepath.Join(dir, "plugins", "ckpt.js"), Script: script},
			// The client merges this file with opencode.jsonc, if the user has that.
			ServerFile: filepath.Join(dir, "opencode.json"),
			Servers:    harness.ServerList{Key: "mcp", Type: "local", OneList: true},
			Skills: harness.SkillFiles{
				Own: harness.Pattern{Dir: dir, Name: "skills/" + harness.SkillFile},
				Rivals: []harness.Pattern{
					{Dir: root, Name: ".agents/skills/" + harness.SkillFile},
					{Dir: root, Name: ".claude/skills/" + harness.SkillFile},
				},
			},
		}}
	}}
}
