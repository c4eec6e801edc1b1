package gemini

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"ckpt/internal/harness"
)

// Setup says where ckpt goes in Gemini CLI's settings.
func Setup() harness.Setup {
	return harness.Setup{Name: "gemini", Programs: []string{"gemini"}, Sites: func(at harness.Place) []harness.Site {
		root := cmp.Or(at.Project, at.Getenv("GEMINI_CLI_HOME"), at.Home)
		dir := filepath.Join(root, ".gemini")
		settings := filepath.Join(dir, "settings.json")
		return []harness.Site{{
			Title: "Gemini CLI", Agent: "gemini", Signs: []string{dir},
			Hooks: harness.HookFile{
				Path: settings, Key: "hooks", Hooks: hookList(), TimeoutUnit: time.Millisecond, Comments: true, Windows: harness.PowerShell,
			},
			ServerFile: settings,
			Permits:    permits(at, dir),
			// Unlike a skill, a command needs no consent and costs no tokens until it is typed.
			Skills: harness.SkillFiles{
				Own: harness.Pattern{Dir: dir, Name: "commands/*.toml"},
				Rivals: []harness.Pattern{
					{Dir: dir, Name: "skills/" + harness.SkillFile},
					{Dir: root, Name: ".agents/skills/" + harness.SkillFile},
				},
			},
			Advice: "Gemini CLI runs hooks only in folders that you have told it to trust.",
			Review: func() (harness.Verdict, error) { return review(at), nil },
		}}
	}}
}

// permits is a policy file, with the lowest priority so that any rule of the user's wins. The client
// reads none in a project, and warns at every start about the older setting tools.allowed.
func permits(at harness.Place, dir string) harness.Permits {
	if at.Project != "" {
		return harness.Permits{}
	}
	var text strings.Builder
	text.WriteString("# The tools of ckpt that run without asking.\n")
	for _, tool := range harness.UnattendedTools() {
		text.WriteString("\n[[rule]]\nmcpName = \"ckpt\"\ntoolName = \"" + tool + "\"\ndecision = \"allow\"\npriority = 0\n")
	}
	return harness.Permits{Path: filepath.Join(dir, "policies", "ckpt.toml"), Text: text.String()}
}

func hookList() []harness.Hook {
	return []harness.Hook{
		{Event: "SessionStart", Timeout: harness.HookTimeout},
		{Event: "BeforeAgent", Timeout: harness.HookTimeout},
		{Event: "BeforeTool", Matcher: "^run_shell_command$", Timeout: harness.HookTimeout},
		{Event: "AfterTool", Timeout: harness.HookTimeout},
		// The automatic trigger fires before every request, whether or not anything is compressed.
		{Event: "PreCompress", Matcher: "manual", Timeout: harness.HookTimeout},
		{Event: "AfterAgent", Timeout: harness.HookTimeout},
		{Event: "SessionEnd", Timeout: harness.ExitTimeout},
	}
}
