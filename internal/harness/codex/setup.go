package codex

import (
	"cmp"
	"path/filepath"
	"time"

	"ckpt/internal/harness"
)

// Setup says where ckpt goes in Codex's settings.
func Setup() harness.Setup {
	return harness.Setup{Name: "codex", Programs: []string{"codex"}, Sites: func(at harness.Place) []harness.Site {
		user := harness.Place{Home: at.Home, Getenv: at.Getenv}
		site := SiteIn(at.Dir(".codex", "CODEX_HOME"), user.Dir(".codex", "CODEX_HOME"))
		ownVerdict := site.Review
		site.Review = func() (harness.Verdict, error) {
			verdict, err := ownVerdict()
			verdict.Off = cmp.Or(managedBan(at.Getenv), verdict.Off)
			return verdict, err
		}
		// Gemini CLI reads .agents/skills too, so ckpt's stay in Codex's own folder.
		site.Skills.Rivals = []harness.Pattern{{Dir: cmp.Or(at.Project, at.Home), Name: ".agents/skills/" + harness.SkillFile}}
		return []harness.Site{site}
	}}
}

// SiteIn describes the settings in dir of a Codex whose home folder, which holds approvals, is home.
func SiteIn(dir, home string) harness.Site {
	hooks := filepath.Join(dir, "hooks.json")
	return harness.Site{
		Title: "Codex", Agent: "codex", Signs: []string{dir},
		Hooks:      harness.HookFile{Path: hooks, Key: "hooks", Hooks: harness.CommonHooks("Bash"), TimeoutUnit: time.Second, Windows: harness.PowerShell},
		ServerFile: filepath.Join(dir, configFile),
		Permits:    permits(),
		Skills:     harness.SkillFiles{Own: harness.Pattern{Dir: dir, Name: "skills/" + harness.SkillFile}},
		Advice: "Codex skips new hooks until you approve them, once: start codex and trust ckpt's under " +
			`"Hooks need review", or with /hooks.`,
		Review: func() (harness.Verdict, error) { return reviewConfig(filepath.Join(home, configFile), hooks) },
	}
}

// permits also makes the pin ask, which Codex would run unasked because it only adds.
func permits() harness.Permits {
	p := harness.Permits{Rivals: []string{"tools", "default_tools_approval_mode"}}
	set := func(tool, mode string) {
		p.ServerKeys = append(p.ServerKeys, [2]string{"tools." + tool + ".approval_mode", mode})
	}
	for _, tool := range harness.UnattendedTools() {
		set(tool, "approve")
	}
	set(harness.PinTool, "prompt")
	return p
}
