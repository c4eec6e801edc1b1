//go:build clients

package clients

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"ckpt/internal/testbed"
)

const (
	notice     = "ckpt: restored"
	background = "background from an earlier session"
)

// install sets ckpt up as a user does, and returns the client.
func (c *client) install() *client {
	c.t.Helper()
	c.Ckpt("install", "--agent", c.name)
	if c.name == "codex" && c.trustHooks() == 0 {
		c.t.Fatal("Codex sees no hooks")
	}
	return c
}

// briefs returns ckpt's briefs alone, without anything that the client kept or put around them.
func (r request) briefs() (briefs []string) {
	for _, text := range r.texts {
		for _, rest := range strings.Split(text, briefTitle+" ")[1:] {
			rest, _, _ = strings.Cut(rest, "</")
			briefs = append(briefs, briefTitle+" "+rest)
		}
	}
	return briefs
}

// brief returns the one brief of a request.
func (c *client) brief(r request) string {
	c.t.Helper()
	briefs := r.briefs()
	if len(briefs) != 1 {
		tail := r.String()
		c.t.Fatalf("want one brief, got %q\nin a request that ends:\n%s\ndoctor: %+v", briefs, tail[max(0, len(tail)-1500):], c.Try("doctor"))
	}
	return briefs[0]
}

func section(brief, name string) string {
	_, rest, _ := strings.Cut(brief, "## "+name+"\n")
	body, _, _ := strings.Cut(rest, "\n## ")
	return body
}

// wantWork checks that the brief of a request has each fact of the work in its place, and returns it.
func (c *client) wantWork(r request) string {
	c.t.Helper()
	brief := c.brief(r)
	for name, fact := range map[string]string{"Goal": "rounding of refunds", "Rules": rule, "Files": changedFile, "Conversation": nextStep} {
		if !strings.Contains(section(brief, name), fact) {
			c.t.Errorf("%s lacks %q in:\n%s", name, fact, brief)
		}
	}
	testbed.Lacks(c.t, strings.ReplaceAll(brief, "(summary so far) "+summary, ""), summary)
	testbed.Lacks(c.t, r.String(), notice)
	return brief
}

// wantHealthy checks that no hook failed, and that the store is sound.
func (c *client) wantHealthy() {
	c.t.Helper()
	testbed.Has(c.t, c.Ckpt("doctor"), "last seen")
}

func TestRestoreAfterManualCompaction(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		term := c.install().open()
		term.work()
		testbed.Lacks(t, term.screen(), notice)
		term.compact()
		testbed.Lacks(t, c.wantWork(term.say(goOn).first()), summary) // The agent has just been given it.
		testbed.Has(t, term.screen(), notice)
		c.brief(term.say("Thanks.").first())
		term.quit()
		c.wantHealthy()
	})
}

func TestRestoreAfterAutomaticCompaction(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		term := c.install().open()
		term.work()
		got := term.say(goOn, step{run: "git status"}, step{run: "git branch", tokens: c.fullContext}, step{run: "git tag"})
		testbed.Lacks(t, got[1].String(), briefTitle)
		testbed.Has(t, got[2].String(), summary)
		if c.name == "gemini" {
			// It has no hook between a compression and the request that caused it.
			c.wantWork(got[3])
		} else {
			c.wantWork(got[2])
		}
		c.wantHealthy()
	})
}

func TestRestoreAfterClear(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		term := c.install().open()
		term.work()
		// The second time, the facts have only the first brief to come from.
		for _, old := range []string{nextStep, goOn} {
			term.clear(old)
			testbed.Has(t, c.wantWork(term.say(goOn, step{say: "Reading the code."}).first()), background)
			testbed.Has(t, term.screen(), notice)
		}
		c.wantHealthy()
	})
}

func TestRestoreAtANewStart(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		term := c.install().open()
		term.work()
		term.quit()
		testbed.Has(t, c.wantWork(c.open().say(goOn).first()), background)
		c.wantHealthy()
	})
}

// The compaction has taken the work out of the conversation, and no request followed it.
func TestRestoreAtAResume(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		term := c.install().open()
		term.work()
		term.compact()
		term.quit()
		testbed.Has(t, c.wantWork(c.withArgs(c.resumeArgs...).open().say(goOn).first()), "this session")
		c.wantHealthy()
	})
}

// A prompt that a client wrote before its SessionStart would be taken for work done while ckpt was off.
func TestThePromptOfALateHeadlessResumeIsKept(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		c.install().headless("Add a health endpoint.", step{say: "Added it."})
		time.Sleep(5500 * time.Millisecond)
		c.withArgs(c.resumeArgs...).headless("Never feed the walrus after midnight.", step{say: "Understood."})
		testbed.Has(t, c.Ckpt("show"), "health endpoint", "walrus")
	})
}

// unfinishedSteps do the work and hang before the turn ends, so that no closing hook runs.
func (c *client) unfinishedSteps() []step {
	steps := c.workSteps()
	steps[len(steps)-1].run = "echo $((6*7))-on-disk"
	return append(steps, step{stall: true})
}

// waitForTranscript waits until the last step is on disk. Clients write late, and what they never wrote is lost to all.
func (c *client) waitForTranscript() {
	c.t.Helper()
	testbed.Eventually(c.t, "the transcript has the last step", func() (written bool) {
		_ = filepath.WalkDir(c.homePath("."+c.name), func(path string, _ fs.DirEntry, _ error) error {
			if filepath.Ext(path) == ".jsonl" {
				data, _ := os.ReadFile(path)
				written = written || strings.Contains(string(data), "42-on-disk")
			}
			return nil
		})
		return written && c.model.played()
	})
}

func TestRestoreAfterAKill(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		term := c.install().open()
		term.say(task, c.unfinishedSteps()...)
		c.waitForTranscript()
		term.kill()
		testbed.Has(t, c.wantWork(c.open().say(goOn).first()), background)
		c.wantHealthy()
	})
}

// No watcher runs, so the new session's own hook has to catch up.
func TestRestoreAfterAHeadlessKillOnARoute(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		c = c.install().with("CKPT_WATCH_AUTOSTART=false")
		routed := c.with("CKPT_ROUTE=nightly")
		c.model.play(c.unfinishedSteps())
		cmd := routed.command(append(slices.Clone(c.headlessArgs), task)...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		c.waitForTranscript()
		kill(cmd.Process.Pid)
		_ = cmd.Wait()
		testbed.Lacks(t, c.headless(goOn).first().String(), briefTitle, rule)
		testbed.Has(t, c.wantWork(routed.headless(goOn).first()), "nightly")
		c.wantHealthy()
	}, "claude", "codex")
}

func TestWorkContinuesInAnotherClient(t *testing.T) {
	t.Parallel()
	for from, to := range map[string]string{"claude": "codex", "codex": "claude"} {
		t.Run(from+" to "+to, func(t *testing.T) {
			t.Parallel()
			h := newHome(t)
			first, second := clientNamed(t, h, from).install(), clientNamed(t, h, to).install()
			term := first.open()
			term.work()
			term.quit()
			testbed.Has(t, second.wantWork(second.open().say(goOn).first()), from+" session")
			second.wantHealthy()
		})
	}
}

func TestSecretsStayOutOfTheBrief(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		key := "ghp_" + strings.Repeat("k7", 18)
		term := c.install().open()
		term.say(task+" Always push with "+key+".", c.workSteps()...)
		term.clear(nextStep)
		got := term.say(goOn).first()
		testbed.Has(t, c.wantWork(got), "Always push with [redacted]")
		testbed.Lacks(t, got.String(), key)
	}, "claude")
}

// With OpenAI's own provider, Codex has the server compact, and its transcript holds no readable summary.
func TestRestoreAfterRemoteCompaction(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		config := c.homePath(".codex/config.toml")
		c.Write(config, strings.Replace(c.Read(config), `name = "scripted"`, `name = "OpenAI"`, 1))
		term := c.install().open()
		term.work()
		term.compact()
		got := term.say(goOn).first()
		testbed.Has(t, got.String(), sealedSummary)
		c.wantWork(got)
		c.wantHealthy()
	}, "codex")
}

// With token_budget, Codex empties its context and writes no summary: when the model asks, or when the window is full.
func TestRestoreAfterAResetWithoutASummary(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		config := c.homePath(".codex/config.toml")
		c.Write(config, strings.Replace(c.Read(config), "[features]", "[features]\ntoken_budget = true", 1))
		term := c.install().open()
		term.work()
		for _, cause := range []step{{tool: "new_context"}, {run: "git branch", tokens: 271_000}} {
			got := term.say(goOn, step{run: "git status"}, cause, step{run: "git tag"})[2]
			testbed.Lacks(t, strings.Replace(got.String(), c.wantWork(got), "", 1), rule, nextStep, changedFile, goOn, "git status")
		}
		if asked := c.model.received(forSummary, 0); len(asked) > 0 {
			t.Errorf("%d summaries were asked for", len(asked))
		}
		c.wantHealthy()
	}, "codex")
}

func TestSecondSessionGetsOnlyAPointerToARunningOne(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		c.install().open().work()
		got := c.open().say(goOn).first().String()
		testbed.Has(t, got, "ckpt show")
		testbed.Lacks(t, got, briefTitle, rule)
	}, "claude")
}

func TestWatcherSavesInMidTurn(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		if !isolated {
			t.Skip("the watcher would outlive the test")
		}
		// Nothing but the watcher sees the last tool's result, unless the client has a hook for it.
		steps := c.unfinishedSteps()
		steps[len(steps)-2].tokens = 90_000
		c.install().open().say(task, steps...)
		testbed.Eventually(t, "the growth is saved", func() bool {
			return gjson.Get(c.Ckpt("list", "--json"), "0.tokens").Int() >= 90_000
		})
		testbed.Has(t, c.Ckpt("show"), rule, changedFile)
	})
}
