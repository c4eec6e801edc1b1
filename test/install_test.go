package test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"ckpt/internal/harness"
	"ckpt/internal/sys/watchlock"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

const installedRule = "Never change the public API"

func hookFileOf(h *testbed.Home, agent string) string {
	if agent == "codex" {
		return filepath.Join(h.Dir, ".codex", "hooks.json")
	}
	return filepath.Join(h.Dir, "."+agent, "settings.json")
}

// viaSettings delivers a payload as a client does: with none of ckpt's folders in
// its environment, to the command that the settings have for the event.
func viaSettings(s *testbed.Session, payload []byte) string {
	h := s.Home.With(s.Env()...).With("CKPT_HOME=", "XDG_DATA_HOME=", "XDG_CONFIG_HOME=")
	h.T.Helper()
	event := gjson.GetBytes(payload, "hook_event_name").Str
	handler := gjson.Get(h.Read(hookFileOf(h, s.Agent)), "hooks."+event+".@reverse.0.hooks.0")
	command := handler.Get("command").Str
	program, args := "sh", []string{"-c", command}
	if handler.Get("args").Exists() {
		program, args = command, texts(handler.Get("args"))
	}
	result := h.Exec(string(payload), program, args...)
	if command == "" || result.Code != 0 || result.Stderr != "" {
		h.T.Errorf("%s runs %q: %+v", event, command, result)
	}
	return result.Stdout
}

func texts(list gjson.Result) (all []string) {
	for _, one := range list.Array() {
		all = append(all, one.Str)
	}
	return all
}

// compactViaSettings returns the hooks' output after a session's compaction.
func compactViaSettings(h *testbed.Home, agent string) string {
	s := h.Session(agent).Do(synth.Prompt("Fix the rounding of refunds. "+installedRule+"."), synth.Say("Refunds now round half to even."), synth.EndTurn())
	viaSettings(s, s.OnCompact())
	if s.Do(synth.Compact(3000)); agent == "gemini" {
		return viaSettings(s, s.OnPrompt("go on"))
	}
	return viaSettings(s, s.OnStart(harness.Compact))
}

func namesBelow(dir string) []string {
	var names []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func TestInstalledHooksWorkFromAnAwkwardPath(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		dir := filepath.Join(h.Dir, "My Tools", "it's $x #1?")
		h = h.With("CKPT_HOME=" + filepath.Join(dir, "store"))
		h.Copy(testbed.Bin, dir)
		testbed.Has(t, h.Exec("", filepath.Join(dir, "ckpt"), "install", "--agent", agent).Stdout, "wrote hooks")
		testbed.Has(t, compactViaSettings(h, agent), installedRule)
		testbed.Has(t, h.Ckpt("show"), installedRule)
	})
}

func TestFoldersMovedByXDGReachTheHooks(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h = h.With("CKPT_HOME=", "XDG_DATA_HOME="+h.Dir+"/data", "XDG_CONFIG_HOME="+h.Dir+"/settings")
	h.Write(h.Dir+"/settings/ckpt/config.yaml", "route: billing\n")
	h.Ckpt("install", "--agent", "codex")
	compactViaSettings(h, "codex")
	testbed.Has(t, h.Ckpt("list"), "billing")

	usual := h.With("XDG_DATA_HOME="+h.Dir+"/.local/share/", "XDG_CONFIG_HOME=")
	usual.Ckpt("install")
	testbed.Lacks(t, h.Read(hookFileOf(h, "codex")), "--home", "--config")
}

func TestInstallTwiceAndUninstallKeepOtherToolsHooks(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		const original = "{\n\t\"hooks\": {\n\t\t\"SessionStart\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"other\"}]}]\n\t},\n\t\"description\": \"\\u00e9\"\n}"
		file := h.Write(hookFileOf(h, agent), original)
		before := namesBelow(h.Dir)
		testbed.Has(t, h.Ckpt("install", "--dry-run"), "would write hooks", file)
		if diff := cmp.Diff(before, namesBelow(h.Dir)); diff != "" || h.Read(file) != original {
			t.Errorf("a dry run changed something:\n%s", diff)
		}
		h.Ckpt("install")
		testbed.Has(t, h.Ckpt("install"), "up to date")
		if got := gjson.Get(h.Read(file), "hooks.SessionStart.#.hooks.0.command").Array(); len(got) != 2 || got[0].Str != "other" {
			t.Errorf("SessionStart runs %v", got)
		}
		testbed.Has(t, h.Ckpt("uninstall", "--dry-run"), "would remove hooks")
		testbed.Has(t, h.Ckpt("uninstall"), "removed hooks")
		if diff := cmp.Diff(before, namesBelow(h.Dir)); diff != "" || h.Read(file) != original {
			t.Errorf("left behind:\n%s\n%s", diff, h.Read(file))
		}

		h.Write(file, original[:30])
		for _, command := range []string{"install", "uninstall"} {
			got := h.Try(command)
			testbed.Has(t, got.Stderr, file, "not valid JSON", "line 3")
			if got.Code == 0 || h.Read(file) != original[:30] || !slices.Equal(before, namesBelow(h.Dir)) {
				t.Errorf("%s over a malformed file: %+v", command, got)
			}
		}
	})
}

func TestInstallExplainsWhatItCannotDo(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	testbed.Has(t, h.Ckpt("install"), "No agent was found")
	testbed.Has(t, h.Try("install", "--agent", "clod").Stderr, `"clod"`, "claude, codex, gemini, opencode, copilot, antigravity, xcode")
	testbed.Has(t, h.Try("install", "--scope", "team").Stderr, "user or project")
	testbed.Has(t, h.Try("install", "--agent", "xcode", "--scope", "project").Stderr, "--scope user")
	testbed.Has(t, h.With("HOME=").Try("install").Stderr, "set HOME")
	h.Copy(testbed.Binary("ckpt"), h.Path("alone/ckpt"))
	testbed.Has(t, h.Exec("", h.Path("alone/ckpt"), "install").Stderr, "ckpt-hook is not in")
	h.Write(hookFileOf(h, "codex"), "\uFEFF{}")
	testbed.Has(t, h.Ckpt("install"), "byte order mark", "Hooks need review")
	testbed.Lacks(t, h.Read(h.Dir+"/.codex/config.toml"), "trusted_hash")
	h.Write(hookFileOf(h, "claude"), `{"enabledPlugins":{"ckpt@ckpt":true}}`)
	testbed.Has(t, h.Ckpt("uninstall"), "also a plugin")
}

func TestInstallKeepsAPackageManagersLinks(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	for _, name := range []string{"ckpt", "ckpt-hook"} {
		if err := os.Symlink(testbed.Binary(name), filepath.Join(h.Dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	h.Exec("", filepath.Join(h.Dir, "ckpt"), "install", "--agent", "claude")
	testbed.Has(t, h.Read(hookFileOf(h, "claude")), filepath.Join(h.Dir, "ckpt-hook"))
}

func TestAnUpgradeReplacesTheWatcherAndAnUninstallEndsIt(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	exited := h.Watch()
	old := watchlock.Look(h.Paths().Run()).PID
	h.Ckpt("install", "--agent", "claude")
	<-exited
	testbed.Eventually(t, "another watcher runs", func() bool {
		now := watchlock.Look(h.Paths().Run())
		return now.PID != 0 && now.PID != old
	})
	h.Ckpt("uninstall")
	if watchlock.Running(h.Paths().Run()) {
		t.Error("the watcher outlived the uninstall")
	}
}

func TestPurgeRemovesOnlyCkptsOwn(t *testing.T) {
	for _, config := range []string{"", "encryption: {enabled: true, key_file: my.key}\n"} {
		t.Run(config, func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t)
			h.Configure(config)
			for _, name := range []string{"my.key", "logs/mine.log", "scratch/2024/mine", "diary.md"} {
				h.Write(filepath.Join(h.Store, name), strings.Repeat("mine", 10))
			}
			before := namesBelow(h.Store)
			h.Write("main.go", "package main\n")
			h.Write(".gitattributes", "*.txt text\n") // Snapshots then keep a memo in the store.
			h.Git("add", ".")
			h.Git("commit", "-qm", "Start")
			h.Ckpt("install", "--agent", "claude,gemini")
			h.Ckpt("save", "Before the purge")
			h.Ckpt("remember", "a note")
			h.Ckpt("recall", "note")
			h.Session("claude").Hook([]byte("{"))
			h.Watch()

			testbed.Has(t, h.Try("uninstall", "--purge", "--agent", "claude").Stderr, "gemini still uses")
			testbed.Has(t, h.Try("uninstall", "--purge", "--scope", "project").Stderr, "all projects")
			h.Ckpt("uninstall", "--purge", "--dry-run")
			h.Ckpt("uninstall", "--agent", "gemini")
			testbed.Has(t, h.Ckpt("list"), "Before the purge")

			h.In(h.Dir).Ckpt("uninstall", "--purge", "--yes")
			if diff := cmp.Diff(before, namesBelow(h.Store)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestPurgeNeedsNoKeyButSparesANewerStore(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h = h.With("CKPT_ENCRYPTION_ENABLED=true", "CKPT_ENCRYPTION_KEY_FILE="+h.Dir+"/my.key")
	h.Ckpt("remember", "a note")
	format := h.Read(h.Store + "/format")
	h.Write(h.Store+"/format", "999\n")
	testbed.Has(t, h.Try("uninstall", "--purge", "--yes").Stderr, "newer version", "the store was kept")

	h.Write(h.Store+"/format", format)
	h.Write(h.Dir+"/my.key", strings.Repeat("wrong", 10))
	h.Ckpt("uninstall", "--purge", "--yes")
	if left := namesBelow(h.Store); len(left) > 0 {
		t.Errorf("left: %v", left)
	}
}

func TestSkillsNameOnlyToolsAndArgumentsThatExist(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	known := []string{"recent", "list", "load", "pin"} // What a user types after a skill's name.
	for _, tool := range h.MCP().Request("tools/list", "{}").Get("result.tools").Array() {
		known = append(known, tool.Get("name").Str)
		known = slices.AppendSeq(known, maps.Keys(tool.Get("inputSchema.properties").Map()))
	}
	h.Ckpt("install", "--agent", "claude")
	for _, skill := range []string{"remember", "recall", "whats-next", "checkpoint", "audit"} {
		for _, match := range regexp.MustCompile("`(\\w+)`").FindAllStringSubmatch(h.Read(h.Dir+"/.claude/skills/"+skill+"/SKILL.md"), -1) {
			if !slices.Contains(known, match[1]) {
				t.Errorf("%s names %s, which the server lacks", skill, match[0])
			}
		}
	}
}

func TestAntigravityIsGivenTheBriefOnce(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Ckpt("install", "--agent", "antigravity")
	s := h.Session("claude")
	s.Turn("Fix the rounding of refunds. "+installedRule+".", "Refunds now round half to even.")
	s.End("")
	command := gjson.Get(h.Read(h.Dir+"/.gemini/config/hooks.json"), "ckpt.PreInvocation.0.command").Str
	invoke := func(fields string) string {
		return h.In(h.Dir).Exec(`{"conversationId":"c1","workspacePaths":["`+h.Project+`"],"transcriptPath":"/none",`+fields+`}`, "sh", "-c", command).Stdout
	}
	testbed.Has(t, gjson.Get(invoke(`"initialNumSteps":1`), "injectSteps.0.userMessage").Str, installedRule)
	if later := invoke(`"invocationNum":1,"initialNumSteps":3`) + invoke(`"invocationNum":0,"initialNumSteps":9`) + h.Failures(); later != "" {
		t.Error(later)
	}
}
