package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

const destroy = "git reset --hard && git clean -fd"

// coder is an agent's session in a repository with one commit.
type coder struct {
	*testbed.Home
	session *testbed.Session
}

func newCoder(h *testbed.Home, agent string) coder {
	h.Write("app.go", "committed\n")
	h.Write(".gitignore", "*.log\n")
	c := coder{Home: h}
	c.shell("git add -A && git commit -qm first")
	c.session = h.Session(agent)
	c.session.Start(harness.Startup)
	c.session.Do(synth.Prompt("Add a rate limit to the login endpoint."))
	return c
}

func (c coder) shell(script string) {
	c.T.Helper()
	if result := c.Exec("", "sh", "-ec", script); result.Code != 0 {
		c.T.Fatalf("%s: %+v", script, result)
	}
}

// runs gives a command to the hook and then to the shell, and returns the latest checkpoint's id.
func (c coder) runs(command string) string {
	c.T.Helper()
	c.hears(command)
	return c.Checkpoints()[0].ID
}

// hears is runs that returns what the user is told.
func (c coder) hears(command string) string {
	c.T.Helper()
	result := c.With(c.session.Env()...).Exec(string(c.session.OnCommand(command)), testbed.Binary("ckpt-hook"), "--agent", c.session.Agent)
	if result.Code != 0 || strings.Contains(strings.ToLower(result.Stdout), "decision") {
		c.T.Errorf("the hook had a say in the command: %+v", result)
	}
	c.shell(command)
	return gjson.Get(result.Stdout, "systemMessage").Str
}

func (c coder) hasSnapshot(id string) bool { return c.Try("rewind", id, "--dry-run").Code == 0 }

func (c coder) endsTurn() string {
	c.session.Do(synth.Edit(c.Path("app.go")), synth.Say("The limiter is in place."), synth.EndTurn())
	c.session.Hook(c.session.OnStop("The limiter is in place."))
	return c.Checkpoints()[0].ID
}

func (c coder) save() string {
	c.T.Helper()
	return testbed.JSON[checkpoint.Meta](c.Home, "save").ID
}

func (c coder) wantTriggers(want string) {
	c.T.Helper()
	var triggers []string
	for _, meta := range c.Checkpoints() {
		triggers = append(triggers, string(meta.Trigger))
	}
	if got := strings.Join(triggers, " "); got != want {
		c.T.Errorf("triggers %q, want %q", got, want)
	}
}

// wantFiles takes names and contents in turn. An empty content stands for no file.
func (c coder) wantFiles(pairs ...string) {
	c.T.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got, err := os.ReadFile(c.Path(pairs[i])); string(got) != pairs[i+1] || (err == nil) != (pairs[i+1] != "") {
			c.T.Errorf("%s holds %q (%v), want %q", pairs[i], got, err, pairs[i+1])
		}
	}
}

func (c coder) gitObjects() string { return c.Git("cat-file", "--batch-all-objects", "--batch") }

func (c coder) encryption() string {
	return fmt.Sprintf("encryption:\n  enabled: true\n  key_file: %q\n", filepath.Join(c.Dir, "key"))
}

// waitForTheFileClock returns once a write is dated after the latest checkpoint. Files' times lag.
func (c coder) waitForTheFileClock() {
	created := c.Checkpoints()[0].Created
	testbed.Eventually(c.T, "the file clock passes the checkpoint", func() bool {
		info, err := os.Stat(c.Write("../clock", "tick"))
		return err == nil && info.ModTime().After(created)
	})
}
