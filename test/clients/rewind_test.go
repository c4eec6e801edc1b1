//go:build clients

package clients

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ckpt/internal/testbed"
)

// No watcher runs and the turn has not ended, so only the hook before the command can have saved the work.
func TestRewindBringsBackDestroyedWork(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		c = c.install().with("CKPT_WATCH_AUTOSTART=false")
		if c.name == "codex" {
			// Its sandbox would keep the command out of .git.
			c = c.withArgs("--sandbox=danger-full-access")
		}
		c.Write("totals.txt", "committed\n")
		c.Git("add", ".")
		c.Git("commit", "--message", "Start")
		c.headless(task,
			step{write: c.Path(changedFile), content: "package ledger\n"},
			step{run: "echo edited > totals.txt"},
			step{run: "git reset --hard && git clean -fd"})
		if _, err := os.Stat(c.Path(changedFile)); err == nil || c.Read("totals.txt") != "committed\n" {
			t.Fatal("the command destroyed nothing")
		}
		list := c.Ckpt("list", "--json")
		id := gjson.Get(list, `#(trigger=="risky").id`).Str
		if id == "" {
			t.Fatalf("no checkpoint before the command: %s", list)
		}
		c.Ckpt("rewind", id, "--yes")
		testbed.Has(t, c.Read("totals.txt"), "edited")
		testbed.Has(t, c.Read(changedFile), "package ledger")
		c.wantHealthy()
	})
}

func TestTheUserSeesTheNoticeAndUndoes(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		if c = c.install(); c.name == "codex" {
			c = c.withArgs("--sandbox=danger-full-access")
		}
		c.Write("totals.txt", "committed\n")
		c.Write(".gitignore", ".env\n")
		c.Git("add", ".")
		c.Git("commit", "--message", "Start")
		c.Write("totals.txt", "edited\n")
		c.Write(".env", "A=1\n")
		terminal := c.open()
		requests := terminal.say(task, step{run: "git reset --hard && git clean -fdx"}, step{write: c.Path(changedFile), content: "package ledger\n"}, step{say: "All clean."})
		testbed.Has(t, strings.Join(strings.Fields(terminal.screen()), " "), "ckpt undo", "Not saved: .env (ignored)")
		if c.name != "gemini" {
			testbed.Has(t, requests.last().String(), "`ckpt undo` brings back")
		}
		testbed.Has(t, c.Ckpt("undo", "--yes"), "overwrite  totals.txt", "Cannot be restored:\n  .env")
		testbed.Has(t, c.Read("totals.txt"), "edited")
		testbed.Has(t, c.Read(changedFile), "package ledger")
		c.wantHealthy()
	})
}

func TestUndoBringsBackTheWorkTreeThatClaudeCodeDiscarded(t *testing.T) {
	t.Parallel()
	c := newClaude(t, newHome(t)).install().withArgs("--allowedTools=Bash,EnterWorktree,ExitWorktree")
	c.Write("totals.txt", "committed\n")
	c.Git("add", ".")
	c.Git("commit", "--message", "Start")
	c.headless(task,
		step{tool: "EnterWorktree", args: object{"name": "try"}},
		step{run: "echo edited > totals.txt"},
		step{tool: "ExitWorktree", args: object{"action": "remove", "discard_changes": true}})
	if _, err := os.Stat(c.Path(".claude/worktrees/try")); err == nil {
		t.Fatal("the work tree was not removed")
	}
	c.Ckpt("undo", "--yes")
	testbed.Has(t, c.Read(".claude/worktrees/try/totals.txt"), "edited")
	testbed.Has(t, c.Git("worktree", "list"), "try")
}
