//go:build clients

package clients

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
)

// OpenCode and Copilot CLI are slow to start, so each of their tests does much in one process.
var slowClients = []string{"opencode", "copilot"}

func TestADayInATerminal(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		c.Write("totals.txt", "committed\n")
		c.Git("add", ".")
		c.Git("commit", "--message", "Start")
		c.Write("totals.txt", "edited\n")
		term := c.install().open()
		term.work()

		t.Log("A skill, and MCP tools that ask no question.")
		got := term.say("/remember the fixtures, please.",
			step{call: "remember", args: object{"text": plainNote}},
			step{call: "workflow_checkpoint_save", args: object{"decisions": []string{savedDecision}}},
			step{call: "recall", args: object{"query": "tax fixtures"}})
		testbed.Has(t, got.first().String(), "Call the `remember` tool", "the fixtures, please.")
		testbed.Has(t, got.last().body.Get("messages.@reverse.0").Raw, plainNote)
		testbed.Lacks(t, got.last().String(), briefTitle+" ")
		testbed.Has(t, gjson.Get(c.Ckpt("list", "--json"), `#(trigger=="save").agent`).Str, c.name)

		t.Log("A compaction that the user asks for.")
		term.compact()
		brief := c.wantWork(term.say(goOn).first())
		testbed.Has(t, section(brief, "Decisions"), savedDecision)
		testbed.Lacks(t, brief, "MCP server", "Confirm in one line")
		testbed.Has(t, term.screen(), notice)

		t.Log("The guard.")
		got = term.say("Thanks.", step{run: "git reset --hard"})
		c.brief(got.last())
		testbed.Has(t, got.last().String(), "`ckpt undo` brings back")
		testbed.Has(t, c.Read("totals.txt"), "committed")
		c.Ckpt("undo", "--yes")
		testbed.Has(t, c.Read("totals.txt"), "edited")

		t.Log("A compaction in mid-turn. The first request that lacks the old brief has the new one.")
		old := c.brief(got.last())
		got = term.say(goOn, step{run: "git branch", tokens: c.fullContext}, step{run: "sleep 1"}, step{run: "git tag"})
		compacted := 0
		for _, r := range got {
			if !strings.Contains(r.String(), old) {
				compacted++
				c.wantWork(r)
			}
		}
		if compacted < 2 {
			t.Errorf("%d requests followed a compaction", compacted)
		}

		t.Log("A new session in the same process.")
		term.clear(goOn)
		testbed.Has(t, c.wantWork(term.say(goOn).first()), background)
		if live := gjson.Get(c.Ckpt("status", "--json"), "sessions.#").Int(); live != 1 {
			t.Errorf("%d sessions are listed as open", live)
		}

		t.Log("A kill in mid-turn, and a new start.")
		term.say("Now also round the tax lines.", step{write: c.Path("tax.go"), content: "package ledger\n"}, step{run: "git status", tokens: 75_000}, step{stall: true})
		if isolated {
			testbed.Eventually(t, "the watcher has saved the growth", func() bool { return gjson.Get(c.Ckpt("list", "--json"), "0.tokens").Int() >= 75_000 })
		}
		term.kill()
		term = c.open()
		testbed.Has(t, c.brief(term.say(goOn).first()), "round the tax lines", "tax.go", rule)
		term.quit()
		c.wantHealthy()

		t.Log("After an uninstall the client works, and knows nothing of ckpt.")
		c.Ckpt("uninstall")
		saved := c.Ckpt("list", "--json")
		testbed.Lacks(t, c.headless("Add a health endpoint.").first().body.Raw, briefTitle, "workflow_checkpoint", "whats-next")
		expect.Equal(t, c.Ckpt("list", "--json"), saved)
	}, slowClients...)
}

func TestHistoryInstallAndUninstall(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		tasks := map[string]step{
			"opencode": {tool: "todowrite", args: object{"todos": []object{{"content": savedStep, "status": "pending", "priority": "high"}}}},
			"copilot":  {tool: "sql", args: object{"description": "Plan", "query": "INSERT INTO todos (id, title) VALUES ('a', '" + savedStep + "')"}},
		}
		c.headless(task, append([]step{tasks[c.name]}, c.workSteps()...)...)
		testbed.Has(t, c.Ckpt("import", "--history"), "1 imported", "0 failed")
		testbed.Has(t, c.Ckpt("import", "--history"), "0 imported, 1 known")
		brief := c.Ckpt("show")
		testbed.Has(t, section(brief, "Goal"), "- Fix the rounding of refunds")
		testbed.Has(t, section(brief, "Next"), savedStep)
		testbed.Has(t, brief, rule, changedFile)

		t.Log("In the project's settings, beside Claude Code's, which Copilot CLI runs too.")
		if c.name == "opencode" {
			c.skipPluginTypes(c.Path(".opencode"))
		}
		c.Ckpt("install", "--scope", "project", "--agent", "claude,"+c.name)
		c.Ckpt("remember", "--critical", pinnedNote)
		delegate := step{tool: "task", args: object{"description": "Write it", "prompt": "Write the handler.", "subagent_type": "general", "agent_type": "general-purpose", "name": "one"}}
		got := c.headless("Add a health endpoint.",
			delegate, step{write: c.Path("health.go"), content: "package ledger\n"}, step{say: "The handler is written."},
			step{call: "remember", args: object{"text": plainNote}})
		testbed.Has(t, got[1].String(), "Write the handler.", pinnedNote)
		testbed.Lacks(t, got[1].String(), "health endpoint")
		testbed.Lacks(t, got.first().String(), "rounding of refunds") // A headless run is not given other work.
		testbed.Has(t, c.Ckpt("recall", "tax fixtures"), plainNote)
		list := c.Ckpt("list", "--json")
		testbed.Has(t, list, "health endpoint")
		testbed.Lacks(t, list, `"claude"`, "Write the handler")
		testbed.Has(t, section(c.Ckpt("show", gjson.Get(list, "0.id").Str), "Files"), "health.go")
		c.wantHealthy()
		c.Ckpt("uninstall", "--scope", "project")
		testbed.Lacks(t, c.Exec("", "grep", "-rl", "ckpt", "--exclude-dir=.git", ".").Stdout, "/")
	}, slowClients...)
}

// No watcher runs, and Copilot CLI calls its last hooks before it writes the turn's last lines.
func TestAQuickHeadlessTurnIsSavedWhole(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		c.install().with("CKPT_WATCH_AUTOSTART=false").headless(task, step{say: "Refunds now round half to even."})
		testbed.Has(t, c.Ckpt("show"), rule, "half to even")
	}, slowClients...)
}

// OpenCode would wait for ever, and Copilot CLI deny the command.
func TestABrokenHookDoesNoHarm(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		dir := c.homePath("My Tools/it's $x #1?")
		c.Copy(testbed.Bin, dir)
		c.Exec("", dir+"/ckpt", "install", "--agent", c.name)
		// It hangs before the first command, and otherwise prints nonsense and fails.
		script := "#!/bin/sh\ncase $(cat) in *hang*) mkdir ~/hung && exec sleep 600;; esac\necho '{nonsense'\nexit 2\n"
		if err := os.WriteFile(dir+"/ckpt-hook", []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
		got := c.headless(goOn, step{run: "echo $((6*7))x # hang"}, step{run: "rm \"$HOME\"/My*/*/ckpt-hook"}, step{run: "echo $((6*8))x"})
		testbed.Has(t, got.last().String(), "42x", "48x")
		if _, err := os.Stat(c.homePath("hung")); err != nil {
			t.Errorf("the hook never ran: %v", err)
		}
	}, slowClients...)
}
