package install_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ckpt/internal/cli/install"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
)

const (
	claudeSettings = ".claude/settings.json"
	codexHooks     = ".codex/hooks.json"
	codexConfig    = ".codex/config.toml"
	geminiSettings = ".gemini/settings.json"

	foreignHooks = `{
    "hooks": {
        "Stop": [
            { "hooks": [{ "type": "command", "command": "notify <done> && ckpt-hook-log" }] }
        ],
        "PreCompact": [],
        "Future": "a shape from a later version"
    },
    "statusLine": { "type": "command", "command": "my-status" },
    "ratio": 1.50, "name": "\u00e9"
}
`
)

func TestUninstallGivesBackTheOriginalHome(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"nothing there": {},
		"empty files":   {claudeSettings: "", codexHooks: "{}", codexConfig: "", geminiSettings: "{\n}\n", ".gemini/config/mcp_config.json": ""},
		"empty values":  {claudeSettings: `{"hooks":{}}`, ".claude.json": `{"mcpServers":null}`, geminiSettings: `{"mcpServers":{ },"hooks":{"AfterTool":[]}}`},
		"other tools": {
			claudeSettings: foreignHooks, codexHooks: foreignHooks, ".claude/skills/other/SKILL.md": "mine",
			codexConfig:    "# mine\nmodel = 'x'\n\n[mcp_servers.other]\ncommand = 'other' # why",
			geminiSettings: "// mine\n{\n\t\"mcpServers\": {\"other\": {}}, // why\n}",
		},
		"saved on Windows": {claudeSettings: "\uFEFF" + strings.ReplaceAll(foreignHooks, "\n", "\r\n"), codexConfig: "\uFEFFmodel = 'x'\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBed(t, install.Names()...)
			b.Custom = true
			for path, text := range files {
				b.Write(path, text)
			}
			original := b.tree()
			b.install()
			installed := b.tree()
			testbed.Has(t, b.Read(claudeSettings), "ckpt-hook --agent claude")
			for _, site := range b.install().Sites {
				b.want(len(site.Changes), 0)
			}
			b.unchangedSince(installed)
			b.uninstall()
			b.unchangedSince(original)
			b.uninstall()
			b.unchangedSince(original)
		})
	}
}

func TestAgentsComeAndGoInAnyOrder(t *testing.T) {
	b := newBed(t)
	b.Custom = true
	expect.OK(b.T, os.Mkdir(b.Path(".codex"), 0o755))
	original := b.tree()
	for _, b.Agents = range [][]string{{"gemini"}, {"antigravity", "codex"}, {"gemini"}} {
		b.install()
	}
	b.uninstall()
	b.want(b.Read(".local/state/ckpt-plugin/store"), b.Options.Store+"\n")
	b.Agents = nil
	b.uninstall()
	b.unchangedSince(original)
}

func TestEachClientGetsItsEventsAndServer(t *testing.T) {
	b := newBed(t, "claude", "codex", "gemini")
	b.Write(claudeSettings, foreignHooks)
	b.install()
	b.want(b.json(claudeSettings, "hooks.@keys").Raw, `["Stop","PreCompact","Future","SessionStart","PreToolUse","Interrupt","SessionEnd","SubagentStart","StopFailure"]`)
	b.want(b.json(claudeSettings, "hooks.Stop.1.hooks.0.command").Str, b.Bin+"/ckpt-hook --agent claude || true")
	b.want(b.json(claudeSettings, "statusLine.command").Str, "my-status")
	b.want(b.json(".claude.json", "mcpServers.ckpt.@ugly").Raw, `{"command":"`+b.Bin+`/ckpt","args":["mcp","--agent","claude"]}`)
	b.want(b.json(geminiSettings, "hooks.PreCompress.0.[matcher,hooks.0.timeout]").Raw, `["manual",10000]`)
	b.want(b.json(geminiSettings, "mcpServers.ckpt.args.2").Str, "gemini")
	b.want(b.Read(codexConfig), "[mcp_servers.ckpt]\ncommand = \""+b.Bin+"/ckpt\"\nargs = [\"mcp\", \"--agent\", \"codex\"]\n"+codexPermits)
	testbed.Has(t, b.Read(".gemini/commands/recall.toml"), "description = 'Search notes", "prompt = \"\"\"\nCall the `recall` tool")
}

// Any change to this text costs every Codex user an approval.
func TestCodexDefinitionsAreStable(t *testing.T) {
	b := newBed(t, "codex")
	b.install()
	hook := func(timeout string) string {
		return `"hooks":[{"type":"command","command":"` + b.Bin + `/ckpt-hook --agent codex || true","timeout":` + timeout + `}]}]`
	}
	b.want(b.json(codexHooks, "@ugly").Raw, `{"hooks":{"SessionStart":[{`+hook("10")+`,"PreToolUse":[{"matcher":"Bash",`+hook("10")+
		`,"PreCompact":[{`+hook("10")+`,"Stop":[{`+hook("10")+`,"Interrupt":[{`+hook("3")+`,"SessionEnd":[{`+hook("3")+
		`,"SubagentStart":[{`+hook("10")+`}}`)
}

func TestAMovedInstallIsUpdatedWhereItStands(t *testing.T) {
	b := newBed(t, "codex")
	const old = `{"type":"command","command":"'/old place/ckpt-hook' --agent codex","timeout":5}`
	const other = `{"type":"command","command":"nice ckpt-hook --agent codex"}`
	b.Write(codexHooks, `{"hooks":{"Stop":[{"hooks":[`+old+`]},{"hooks":[`+other+`]},{"hooks":[`+old+`]}],`+
		`"PreCompact":[{"hooks":[`+other+`,`+old+`]}],"Retired":[{"hooks":[`+old+`]}]}}`)
	b.Write(codexConfig, "[mcp_servers.ckpt]\ncommand = '/old place/ckpt'\nargs = ['mcp']\nstartup_timeout_sec = 30\n")
	b.install()
	ours, theirs := b.Bin+"/ckpt-hook --agent codex || true", "nice ckpt-hook --agent codex"
	b.want(b.json(codexHooks, "hooks.Stop.#.hooks.0.command").Value(), []any{ours, theirs})
	b.want(b.json(codexHooks, "hooks.PreCompact.0.hooks.#.command").Value(), []any{theirs, ours})
	testbed.Lacks(t, b.Read(codexHooks)+b.Read(codexConfig), "old place", "Retired")
	testbed.Has(t, b.Read(codexConfig), "startup_timeout_sec = 30")

	b.Write(codexConfig, "[hooks.state.'"+b.Path(codexHooks)+":stop:1:0']\ntrusted_hash = 'sha256:0'\n")
	b.uninstall()
	b.want(b.Read(codexHooks), `{"hooks":{"Stop":[{"hooks":[]},{"hooks":[`+other+`]}],"PreCompact":[{"hooks":[`+other+`]}]}}`)
}

func TestUninstallKeepsWhatWasAddedSince(t *testing.T) {
	b := newBed(t, "claude")
	b.install()
	b.Write(claudeSettings, strings.Replace(b.Read(claudeSettings), "{\n", "{\n  \"model\": \"opus\",\n", 1))
	expect.OK(b.T, os.RemoveAll(b.Options.Store))
	b.uninstall()
	b.want(b.Read(claudeSettings), "{\n  \"model\": \"opus\"\n}\n")
	left, _ := filepath.Glob(b.Path(".claude/skills/*"))
	b.want(len(left), 0)
}

func TestABadFileStopsEverything(t *testing.T) {
	for _, c := range []struct{ file, text, cause string }{
		{geminiSettings, `{"hooks": {`, "line 1"},
		{geminiSettings, `[]`, "not a JSON object"},
		{geminiSettings, `{"hooks": []}`, "unexpected array in hooks"},
		{geminiSettings, `{"hooks": {"AfterAgent": {}}}`, "hooks.AfterAgent should start with ["},
		{geminiSettings, `{"mcpServers": "none"}`, "unexpected string in mcpServers"},
		{geminiSettings + "/inside", "", "not a regular file"},
		{codexConfig, "a = 1\n[oops", "line 2"},
		{codexConfig, "mcp_servers = 3", "line 1"},
	} {
		t.Run(c.cause, func(t *testing.T) {
			b := newBed(t, "claude", "codex", "gemini")
			b.Write(c.file, c.text)
			before := b.tree()
			_, err := install.Install(b.Options)
			if err == nil {
				t.Fatal("no error")
			}
			testbed.Has(t, err.Error(), strings.TrimSuffix(c.file, "/inside"), c.cause, "nothing was changed")
			b.unchangedSince(before)
		})
	}
}

func TestAClientsWriteInBetweenUndoesTheInstall(t *testing.T) {
	b := newBed(t, "claude", "gemini")
	b.Write(claudeSettings, foreignHooks)
	plan, err := install.Install(b.Options)
	expect.OK(b.T, err)
	b.Write(geminiSettings, `{"theme":"dark"}`)
	before := b.tree()
	if err := plan.Apply(); err == nil || !strings.Contains(err.Error(), "changed while") {
		t.Errorf("got %v", err)
	}
	b.unchangedSince(before)
}

func TestLinksAndModesAreKept(t *testing.T) {
	b := newBed(t, "claude", "codex")
	expect.OK(b.T, os.Chmod(b.Write("dotfiles/claude/settings.json", foreignHooks), 0o640))
	expect.OK(b.T, os.Symlink("dotfiles/claude", b.Path(".claude")))
	b.Write(codexConfig, "")
	expect.OK(b.T, os.Symlink("../dotfiles/not-yet.json", b.Path(codexHooks)))
	before := b.tree()
	b.install()
	testbed.Has(t, b.tree()[b.Path("dotfiles/claude/settings.json")], "-rw-r-----", "--agent claude")
	testbed.Has(t, b.Read("dotfiles/not-yet.json"), "--agent codex")
	b.uninstall()
	b.unchangedSince(before)
}

func TestTheUsersOwnSkillsAndServerStay(t *testing.T) {
	b := newBed(t, "claude", "codex")
	b.Write(".claude/skills/remember/SKILL.md", "my own")
	b.Write(".claude/commands/audit.md", "my own")
	b.Write(".agents/skills/recall/SKILL.md", "my own")
	b.Write(".claude.json", `{"mcpServers":{"ckpt":{"type":"http","url":"http://localhost"}}}`)
	b.Write(codexConfig, "[mcp_servers.ckpt]\ncommand = 'python'\n")
	before := b.tree()
	plan := b.install()
	b.want([]int{len(plan.Sites[0].Notes), len(plan.Sites[1].Notes)}, []int{3, 2})
	for _, hidden := range []string{".claude/skills/audit", ".codex/skills/recall"} {
		b.want(b.tree()[b.Path(hidden)], "")
	}
	b.uninstall()
	b.unchangedSince(before)

	b.install()
	const edited, resaved = ".claude/skills/recall/SKILL.md", ".claude/skills/checkpoint/SKILL.md"
	b.Write(edited, b.Read(edited)+"Answer in French.\n")
	b.Write(resaved, strings.ReplaceAll(b.Read(resaved), "\n", "\r\n"))
	b.install()
	b.uninstall()
	testbed.Has(t, b.Read(edited), "Answer in French.")
	b.want(b.tree()[b.Path(resaved)], "")
}

func TestAwkwardPathsSurviveTheShell(t *testing.T) {
	b := newBed(t, "gemini")
	b.moveBin("My Tools/it's $x #1? `id` \"q\" \\ 工具")
	b.Options.Store, b.Config, b.Custom = b.Bin+"/${HOME}*", b.Bin+"/${HOME}*", true
	before := b.tree()
	b.install()
	b.install()
	b.want(b.json(geminiSettings, "hooks.AfterAgent.#").Int(), int64(1))
	command := b.json(geminiSettings, "hooks.AfterAgent.0.hooks.0.command").Str
	b.want(b.Exec("", "sh", "-c", command), testbed.Result{Stdout: "--agent\ngemini\n--home\n" + b.Options.Store + "\n"})
	testbed.Lacks(t, command, "$x", "${")
	b.uninstall()
	b.unchangedSince(before)

	expect.OK(b.T, os.RemoveAll(b.Bin))
	b.want(b.Exec("", "sh", "-c", command).Code, 0)
}

func TestWindowsClientsGetTheirShellsQuoting(t *testing.T) {
	b := newBed(t, "claude", "gemini", "antigravity")
	b.moveBin("it's O’Neil")
	before := b.tree()
	b.GOOS = "linux" // Release 0.1.0 gave Claude Code a POSIX line on Windows too.
	b.install()
	b.GOOS = "windows"
	b.install()
	b.want(len(b.json(claudeSettings, "hooks.Stop").Array()), 1)
	b.want(b.json(geminiSettings, "hooks.AfterAgent.0.hooks.0.command").Str, "& '"+b.Dir+"/it''s O’’Neil/ckpt-hook.exe' --agent gemini; exit 0")
	b.want(b.json(claudeSettings, "hooks.Stop.0.hooks.0.[command,args]|@ugly").Raw, `["`+b.Bin+`/ckpt-hook.exe",["--agent","claude"]]`)
	b.want(b.json(".gemini/config/hooks.json", "ckpt.PreInvocation.0.command").Str, `"`+b.Bin+`/ckpt-hook.exe" --agent antigravity || exit 0`)
	b.uninstall()
	b.unchangedSince(before)
}

func TestAgentsAreFoundByFolderOrProgram(t *testing.T) {
	b := newBed(t)
	b.want(len(b.install().Sites), 0)
	b.env["CLAUDE_CONFIG_DIR"], b.env["CODEX_HOME"], b.env["PATH"] = b.Path("work/claude"), b.Path("work/codex"), b.Bin
	b.Write("work/claude/history.jsonl", "")
	expect.OK(b.T, os.Chmod(b.Write("bin/codex", ""), 0o700))
	b.want(len(b.install().Sites), 2)
	for _, file := range []string{"claude/settings.json", "claude/.claude.json", "claude/skills/audit/SKILL.md", "codex/hooks.json", "codex/config.toml"} {
		testbed.Has(t, b.Read("work/"+file), "ckpt")
	}
	strays, _ := filepath.Glob(b.Path(".[cg]*"))
	b.want(len(strays), 0)
}

func TestProjectScopeStaysInTheProject(t *testing.T) {
	b := newBed(t, "claude", "codex", "gemini", "antigravity")
	b.Place.Project = b.Path("project")
	before := b.tree()
	b.install()
	for _, file := range []string{claudeSettings, ".mcp.json", codexHooks, codexConfig, geminiSettings, ".agents/hooks.json", ".codex/skills/audit/SKILL.md"} {
		testbed.Has(t, b.Read("project/"+file), "ckpt")
	}
	b.uninstall()
	b.unchangedSince(before)

	expect.OK(b.T, os.Symlink(b.Write("private.json", "{}"), b.Path("project/.mcp.json")))
	if _, err := install.Install(b.Options); err == nil || !strings.Contains(err.Error(), "link out of the project") {
		t.Errorf("got %v", err)
	}
}

// Antigravity drops the whole file for a comment, a fractional timeout or a group on this event.
func TestAntigravityGetsItsDocumentedShapes(t *testing.T) {
	b := newBed(t, "antigravity")
	const lint = `"lint":{"Stop":[{"command":"make lint"}]}`
	b.Write(".gemini/config/hooks.json", "{"+lint+"}")
	b.install()
	b.want(gjson.Get(b.Read(".gemini/config/hooks.json"), "@valid.@ugly").Raw,
		"{"+lint+`,"ckpt":{"PreInvocation":[{"type":"command","command":"`+b.Bin+`/ckpt-hook --agent antigravity || true","timeout":10}]}}`)
	b.want(b.json(".gemini/config/mcp_config.json", "mcpServers.ckpt.@keys").Raw, `["command","args"]`)
	testbed.Has(t, b.Read(".gemini/config/skills/remember/SKILL.md"), "\nname: remember\ndescription: ")
}

func TestXcodeGetsWhatClaudeCodeAndCodexGet(t *testing.T) {
	b := newBed(t, "xcode", "claude", "codex")
	b.install()
	for inXcode, outside := range map[string]string{
		"ClaudeAgentConfig/settings.json": claudeSettings, "ClaudeAgentConfig/.claude.json": ".claude.json",
		"ClaudeAgentConfig/skills/recall/SKILL.md": ".claude/skills/recall/SKILL.md",
		"codex/hooks.json":                         codexHooks, "codex/config.toml": codexConfig, "codex/skills/recall/SKILL.md": ".codex/skills/recall/SKILL.md",
	} {
		b.want(b.Read("Library/Developer/Xcode/CodingAssistant/"+inXcode), b.Read(outside))
	}
}

func TestOpenCodeGetsAPluginAndCopilotAFileOfHooks(t *testing.T) {
	const plugin, hooks = ".config/opencode/plugins/ckpt.js", ".copilot/hooks/ckpt.json"
	b := newBed(t, "opencode", "copilot")
	b.moveBin(`it's "odd"`)
	b.Write(".config/opencode/opencode.json", `{"mcp":{"other":{"type":"remote","url":"x"}}} // mine`)
	b.install()
	testbed.Has(t, b.Read(plugin), "\n// Written by ckpt install", `it's \"odd\"/ckpt-hook","--agent","opencode"]`, `const unattended = ["recall",`)
	b.want(b.json(".config/opencode/opencode.json", "mcp.ckpt.[type,command.1,command.3,args]").Raw, `["local","mcp","opencode"]`)
	b.want(b.json(hooks, "hooks.preToolUse.0.[matcher,timeout]").Raw, `["bash|powershell",10]`)
	testbed.Has(t, b.json(".copilot/hooks/ckpt-tools.json", "hooks.permissionRequest.0.matcher").Str, "ckpt/")
	for _, status := range install.Inspect(b.Options) {
		if status.Err != nil || status.Outdated || status.Hooks[0].Command != b.Bin+"/ckpt-hook" || status.Server == nil || len(status.Missing) > 0 {
			t.Errorf("%+v", status)
		}
	}

	edited := strings.Replace(b.Read(plugin), "10_000", "20_000", 1)
	b.Write(plugin, edited)
	testbed.Has(t, strings.Join(b.install().Sites[0].Notes, ""), "has your edits")
	b.uninstall()
	b.want(b.Read(plugin), edited)
}
