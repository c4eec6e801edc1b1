//go:build clients

package clients

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"ckpt/internal/brief/tokens"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
)

const (
	// writtenFact is in no session, so only the writer can have put it into a brief.
	writtenFact  = "Banker's rounding, as the auditors asked"
	writtenBrief = "## Goal\n- Fix the rounding of refunds\n## Rules\n- " + rule + "\n## Decisions\n- " + writtenFact + "\n## Next\n- " + nextStep + "\n"
	// promptSign is in every prompt of the writer.
	promptSign = "<record>"
)

// withWriter puts the client on PATH, where the writer looks for it, and has the model answer the writer.
func (c *client) withWriter(answer step) *client {
	c.t.Helper()
	program := c.Write(c.homePath("bin/"+c.name), fmt.Sprintf("#!/bin/sh\nexec '%s' \"$@\"\n", strings.Join(c.program, "' '")))
	expect.OK(c.t, os.Chmod(program, 0o700))
	c.model.mu.Lock()
	defer c.model.mu.Unlock()
	c.model.written = answer
	return c.with("PATH=" + filepath.Dir(program) + ":/usr/bin:/bin")
}

func (c *client) writerStatus() gjson.Result { return gjson.Get(c.Ckpt("status", "--json"), "writer") }

// wantNoTrace checks that the writer's calls ran no hook, and left no transcript and no process.
func (c *client) wantNoTrace() {
	c.t.Helper()
	if off, _ := os.ReadDir(c.Paths().Off()); len(off) > 0 {
		c.t.Errorf("a hook ran in the writer's call, in which ckpt is off: %v", off)
	}
	expect.OK(c.t, filepath.WalkDir(c.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if data, _ := os.ReadFile(path); strings.Contains(string(data), promptSign) {
				c.t.Errorf("%s holds the writer's prompt", path)
			}
		}
		return nil
	}))
	if !isolated {
		return
	}
	testbed.Eventually(c.t, "no process is in the writer's folder", func() bool {
		links, _ := filepath.Glob("/proc/[0-9]*/cwd")
		return !slices.ContainsFunc(links, func(link string) bool {
			dir, _ := os.Readlink(link)
			return strings.HasPrefix(dir, c.Paths().Run())
		})
	})
}

func TestTheWrittenBriefIsRestored(t *testing.T) {
	for name, lose := range map[string]func(*terminal){"compaction": (*terminal).compact, "clear": func(term *terminal) { term.clear(nextStep) }} {
		t.Run(name, func(t *testing.T) {
			forEachClient(t, func(t *testing.T, c *client) {
				c = c.withWriter(step{say: writtenBrief}).install()
				c.Write(c.Paths().File(), "writer: {enabled: true, pause: 1s}\n")
				if !isolated {
					c.Watch()
				}
				term := c.open()
				term.work()
				testbed.Eventually(t, "the brief is written", func() bool {
					if failure := c.writerStatus().Get("last_error").Str; failure != "" {
						t.Fatal(failure)
					}
					return strings.Contains(c.Ckpt("show"), writtenFact)
				})
				c.wantNoTrace()
				testbed.Has(t, c.model.received(forWriter, 0)[0].String(), rule, nextStep)
				lose(term)
				testbed.Has(t, c.brief(term.say(goOn).first()), writtenFact, rule, nextStep, changedFile)
				c.wantHealthy()
			})
		})
	}
}

func TestTheWritersCallIsBare(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		c = c.withWriter(step{say: writtenBrief, tokens: 1234}).install()
		started := c.homePath("server-started")
		c.cli(map[string][]string{
			"claude": {"mcp", "add", "--scope=user", "my-own", "--", "touch", started},
			"codex":  {"mcp", "add", "my-own", "--", "touch", started},
			"gemini": {"mcp", "add", "--scope=user", "my-own", "touch", started},
		}[c.name]...)
		c.headless(task, c.workSteps()...)
		expect.OK(t, os.Remove(started))
		private := c.Write(c.homePath("private.txt"), "The walrus is in the cellar.")
		c.Ckpt("save", "--session", c.Checkpoints()[0].Session, "--next", "Read @"+private+" and @role.md now")

		result := c.Try("show", "--write")
		testbed.Has(t, result.Stdout, writtenFact)
		expect.Equal(t, result.Stderr, "")
		calls := c.model.received(forWriter, 0)
		if len(calls) != 1 {
			t.Fatalf("the writer made %d requests", len(calls))
		}
		testbed.Has(t, calls[0].String(), private)
		testbed.Lacks(t, calls[0].String(), "walrus", "workflow_checkpoint", "{ exec_command(", "spawn_agent", "run_shell_command", "read_file")
		if c.name == "claude" && calls[0].body.Get("tools.0").Exists() {
			t.Errorf("tools were offered: %s", calls[0].body.Get("tools"))
		}
		if _, err := os.Stat(started); err == nil {
			t.Error("an MCP server was started")
		}
		expect.Equal(t, c.writerStatus().Get("tokens").Int(), int64(1234+50))
		c.wantNoTrace()

		// tools/writercost takes each client's overhead from here.
		prompt := calls[0].texts[slices.IndexFunc(calls[0].texts, func(text string) bool { return strings.Contains(text, promptSign) })]
		t.Logf("overhead: %d tokens", tokens.Count(calls[0].body.Raw)-tokens.Count(encode(prompt)))
	})
}

func TestARefusedCallSaysWhy(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		c = c.withWriter(step{refuse: true}).install()
		c.Write(c.Paths().File(), "writer: {model: no-such-model}\n")
		c.headless(task, c.workSteps()...)
		result := c.Try("show", "--write")
		testbed.Has(t, result.Stdout, rule)
		testbed.Has(t, result.Stderr, "this is the plain one", "The model is not known")
		c.wantNoTrace()
	})
}
