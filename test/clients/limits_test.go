//go:build clients

package clients

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ckpt/internal/testbed"
)

// setUp changes a client's settings before ckpt is installed.
type setUp func(c *client) *client

func variables(env ...string) setUp { return func(c *client) *client { return c.with(env...) } }
func options(args ...string) setUp  { return func(c *client) *client { return c.withArgs(args...) } }

// setting puts a key first in a file of the home, whose project is "project".
func setting(name, key string) setUp {
	return func(c *client) *client {
		old, _ := os.ReadFile(c.homePath(name))
		switch rest := strings.TrimSpace(strings.TrimPrefix(string(old), "{")); {
		case strings.HasSuffix(name, ".toml"):
			c.Write(c.homePath(name), key+"\n"+string(old))
		case rest == "" || rest == "}":
			c.Write(c.homePath(name), "{"+key+"}")
		default:
			c.Write(c.homePath(name), "{"+key+","+rest)
		}
		return c
	}
}

// managed puts a key in a file of /etc, as this client and ckpt alone see it.
func managed(name, key string) setUp {
	return func(c *client) *client {
		if !isolated {
			c.t.Skip("there is no mount namespace")
		}
		c = setting("etc/"+name, key)(c).with("CLAUDE_CODE_MANAGED_SETTINGS_PATH=", "GEMINI_CLI_SYSTEM_SETTINGS_PATH=")
		c.program = append(ownEtc(), c.program...)
		return c
	}
}

func ownEtc() []string {
	return []string{"unshare", "--mount", "sh", "-c", `mkdir -p ~/etc && mount -t overlay -o "lowerdir=$HOME/etc:/etc" none /etc && exec "$@"`, "sh"}
}

func (c *client) after(changes ...setUp) *client {
	for _, change := range changes {
		c = change(c)
	}
	return c
}

// The client itself is the judge: it must not compact just below ckpt's figure, and must just above it.
func TestTheGaugeIsFullWhereTheClientCompacts(t *testing.T) {
	t.Parallel()
	const (
		claude, project, local = ".claude/settings.json", "project/.claude/settings.json", "project/.claude/settings.local.json"
		limit                  = "model_auto_compact_token_limit = "
		byModel                = `"modelSettings":{"claude-opus-5-6":{"autoCompactWindow":150000}}`
	)
	for name, changes := range map[string][]setUp{
		"claude window":         {setting(claude, `"autoCompactWindow":158000`)},
		"claude too small":      {setting(claude, `"autoCompactWindow":50000`)},
		"claude auto":           {setting(claude, `"autoCompactWindow":200000,"modelSettings":{"claude-opus-5-6":{"autoCompactWindow":"auto"}}`)},
		"claude by model":       {setting(claude, `"autoCompactWindow":300000,`+byModel)},
		"claude project":        {setting(claude, byModel), setting(project, `"autoCompactWindow":300000`), setting(local, `"autoCompactWindow":250000`)},
		"claude managed":        {setting(local, `"autoCompactWindow":250000`), managed("claude-code/managed-settings.json", `"autoCompactWindow":180000`)},
		"claude option":         {setting(claude, byModel), options("--autocompact", "200")},
		"claude option in k":    {options("--autocompact=240k")},
		"claude given settings": {setting(claude, byModel), options("--settings", `{"autoCompactWindow":220000}`)},
		"claude variable":       {options("--autocompact=300000"), variables("CLAUDE_CODE_AUTO_COMPACT_WINDOW=50000")},
		"claude percentage":     {setting(claude, `"env":{"CLAUDE_AUTOCOMPACT_PCT_OVERRIDE":"40"},"autoCompactWindow":500000`)},
		"claude no 1M":          {variables("CLAUDE_CODE_DISABLE_1M_CONTEXT=1")},
		"claude refused file":   {setting(claude, `"autoCompactWindow":200000`), setting(local, "// mine\n"+`"autoCompactWindow":300000`)},
		"copilot share":         {variables("COPILOT_BACKGROUND_COMPACTION_THRESHOLD=0.6")},
		"opencode reserve":      {setting("project/opencode.json", `"compaction":{"reserved":30000},"provider":{"scripted":{"models":{"one":{"limit":{"context":100000,"input":90000,"output":4000}}}}}`)},
		"codex limit":           {setting(".codex/config.toml", limit+"120_000")},
		"codex managed":         {setting(".codex/config.toml", limit+"120_000"), managed("codex/managed_config.toml", limit+"90_000")},
		"codex too large":       {setting(".codex/config.toml", limit+"900_000")},
		"codex project":         {setting(".codex/config.toml", limit+"120_000"), setting("project/.codex/config.toml", limit+"150_000")},
		"gemini quoted":         {setting(".gemini/settings.json", `"model":{"compressionThreshold":"0.3"}`)},
		"gemini project": {
			setting(".gemini/settings.json", `"model":{"compressionThreshold":0.2}`), setting("project/.gemini/settings.json", "// later\n"+`"model":{"compressionThreshold":0.7}`),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const margin = 2000
			c := clientNamed(t, newHome(t), strings.Fields(name)[0]).after(changes...).install()
			c.headless(task, step{say: "Reading the code."})
			at := c.compactsAt()
			c.withArgs(c.resumeArgs...).headless(goOn, step{run: "git status"}, step{run: "git branch", tokens: at - margin}, step{run: "git tag", tokens: at + margin})
			answered, summarised := c.model.turnsBeforeASummary()
			if strings.HasPrefix(name, "copilot") {
				// It compacts in the background, so its next request may come first. What it has summarised tells when it began.
				testbed.Has(t, summarised, "git tag")
				if answered == 5 {
					answered = 4
				}
			}
			if answered != 4 {
				t.Errorf("ckpt says %d, which the 4th response passed; the client compacted after response %d", at, answered)
			}
		})
	}
}

func TestTheGaugeIsTheWindowWhereCompactionIsOff(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]setUp{
		"claude setting": setting(".claude/settings.json", `"autoCompactEnabled":false`), "claude variable": variables("DISABLE_AUTO_COMPACT=1"),
		"opencode setting": setting("project/opencode.json", `"compaction":{"auto":false},"provider":{"scripted":{"models":{"one":{"limit":{"context":1000000,"output":32000}}}}}`),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := clientNamed(t, newHome(t), strings.Fields(name)[0]).after(change).install()
			testbed.Lacks(t, c.headless(task, step{run: "git status"}, step{run: "git tag", tokens: 970_000}).last().String(), summary)
			if at := c.compactsAt(); at != 1_000_000 {
				t.Errorf("ckpt says %d", at)
			}
		})
	}
}

// turnsBeforeASummary counts the turns' requests before the first for a summary, which it also returns. It is 0 if there was none.
func (m *model) turnsBeforeASummary() (count int, request string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, r := range m.requests {
		switch r.purpose {
		case forSummary:
			return count, r.String()
		case forTurn:
			count++
		}
	}
	return 0, ""
}

func (c *client) compactsAt() int {
	c.t.Helper()
	timeline := c.Ckpt("timeline", "--json")
	at := gjson.Get(timeline, "@dig:compacts_at|0").Int()
	if at == 0 {
		c.t.Fatalf("no size in %s", timeline)
	}
	return int(at)
}

func TestDoctorNamesTheSettingThatStopsTheHooks(t *testing.T) {
	t.Parallel()
	if !isolated {
		t.Skip("there is no mount namespace")
	}
	disable := func(c *client) *client {
		command := gjson.Get(c.Read(c.homePath(".gemini/settings.json")), "hooks.AfterAgent.0.hooks.0.command")
		return setting("project/.gemini/settings.json", `"hooksConfig":{"disabled":[`+command.Raw+`]}`)(c)
	}
	for name, change := range map[string]setUp{
		"claude allowManagedHooksOnly":         managed("claude-code/managed-settings.json", `"allowManagedHooksOnly":true`),
		"claude strictPluginOnlyCustomization": managed("claude-code/managed-settings.d/1.json", `"strictPluginOnlyCustomization":["hooks"]`),
		"claude disableAllHooks":               setting("project/.claude/settings.local.json", `"disableAllHooks":true`),
		"codex allow_managed_hooks_only":       managed("codex/requirements.toml", "allow_managed_hooks_only = true"),
		"gemini hooksConfig.enabled":           managed("gemini-cli/settings.json", `"hooksConfig":{"enabled":false}`),
		"gemini hooksConfig.disabled":          disable,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			agent, key, _ := strings.Cut(name, " ")
			c := clientNamed(t, newHome(t), agent).install().after(change)
			c.headless(task, step{say: "Reading the code."})
			doctor := c.Exec("", "unshare", append(ownEtc()[1:], testbed.Binary("ckpt"), "doctor")...)
			if saved := c.Checkpoints(); len(saved) > 0 || doctor.Code == 0 || strings.Count(doctor.Stdout, "turned off by "+key) != 1 {
				t.Errorf("%d checkpoints, and doctor says %+v", len(saved), doctor)
			}
		})
	}
}
