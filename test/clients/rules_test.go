//go:build clients

package clients

import (
	"testing"

	"ckpt/internal/testbed"
)

// A subagent's request has the delegated task, and not the prompt that was delegating.
const (
	delegating = "Have a helper count the callers of Add."
	delegated  = "Count the callers of Add, and say only the number."
)

func TestASubagentIsToldTheRules(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		const wide = "Always use pnpm in this repo."
		earlier := c.install().Session(c.name)
		earlier.Turn(wide, "Understood.")
		earlier.End("")
		spawn := step{tool: "Agent", args: object{"description": "Count callers", "prompt": delegated, "subagent_type": "general-purpose"}}
		if c.name == "codex" {
			spawn = step{server: "collaboration", tool: "spawn_agent", args: object{"task_name": "count", "message": delegated, "fork_turns": "none"}}
		}
		// The scripted model answers sooner than a client writes the prompt down.
		written := step{run: "until grep -rqs 'public API' ~/." + c.name + " --include='*.jsonl'; do sleep 0.1; done"}
		c.headless(delegating+" "+rule+".", written, spawn, step{run: "sleep 3"})
		asked := c.model.received(forSubagent, 0)
		if len(asked) == 0 {
			t.Fatal("no subagent made a request")
		}
		testbed.Has(t, asked[0].String(), "# Checkpoint (rules only)", wide, rule)
	}, "claude", "codex")
}

func TestRulesTypedInOneClientReachTheNext(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		const wide, pinned = "Always use pnpm in this repo.", "Amounts are integer cents"
		skill := map[bool]string{true: "$", false: "/"}[c.name == "codex"] + "remember --critical "
		term := c.install().open()
		term.say(wide)
		term.say(skill+pinned, step{call: "remember", args: object{"text": pinned, "critical": true}})
		testbed.Has(t, section(c.Ckpt("show"), "Rules"), wide, pinned)
		testbed.Has(t, c.headless(goOn).first().String(), wide, pinned)
		term.say("We no longer use pnpm.")
		testbed.Eventually(t, "the rule is lifted", func() bool { return len(testbed.JSON[[]object](c.Home, "rules")) == 1 })
		testbed.Lacks(t, c.headless(goOn).first().String(), wide)
	}, "claude", "codex", "gemini")
}
