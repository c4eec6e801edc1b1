//go:build clients

package clients

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
)

// job is a piece of work with words that no other has.
type job struct{ goal, rule, next, file string }

var (
	feature  = job{"Add rate limiting to the public API", "Don't touch billing/ for this task", "return a Retry-After header", "limiter.go"}
	hotfix   = job{"Fix the double charge in billing refunds", "Never rename the ledger columns in this task", "backfill the duplicated rows", "refund.go"}
	manual   = job{"Translate the onboarding guide into Finnish", "Do not replace any screenshot for this task", "proofread the glossary", "guide.md"}
	upgrade  = job{"Migrate the catalogue from MySQL to Postgres", "Do not drop any table during this task", "port the search queries", "catalogue.sql"}
	redesign = job{"Rebuild the checkout page in Svelte", "Do not change the colour palette for this task", "wire up the coupon field", "checkout.svelte"}
)

// begin runs the turn that starts a job and leaves it unfinished.
func (t *terminal) begin(j job, first ...step) turn {
	t.t.Helper()
	return t.say(j.goal+". "+j.rule+".", append(first,
		step{write: j.file, content: "one\n"}, step{say: "The first part is written. Next, I will " + j.next + "."})...)
}

// in returns the job with its file in a folder.
func (j job) in(folder string) job {
	j.file = filepath.Join(folder, j.file)
	return j
}

// wantOnly checks that ckpt has told the model a job's goal, rule and next step, and that the request has nothing of another job.
func (c *client) wantOnly(j job, r request) {
	c.t.Helper()
	brief := c.brief(r)
	testbed.Has(c.t, brief, j.goal, j.next, j.file)
	testbed.Has(c.t, section(brief, "Rules"), j.rule)
	c.wantNoOther(j, r)
}

func (c *client) wantNoOther(j job, r request) {
	c.t.Helper()
	for _, other := range []job{feature, hotfix, manual, upgrade, redesign} {
		for _, fact := range []string{other.goal, other.rule, other.next} {
			if other != j && strings.Contains(r.String(), fact) {
				c.t.Errorf("a request for %q has %q; its briefs: %q", j.goal, fact, r.briefs())
			}
		}
	}
}

// at returns the client as it is started in another folder.
func (c *client) at(folder string) *client {
	other := *c
	other.Home = c.In(folder)
	return &other
}

// resumed returns the client as `ckpt resume --agent` starts it.
func (c *client) resumed(words ...string) *client {
	other := *c.with("PATH=" + filepath.Dir(c.program[0]) + ":/usr/bin:/bin")
	other.program = slices.Concat([]string{testbed.Binary("ckpt"), "resume", "--agent", c.name}, words, []string{"--"})
	return &other
}

// age moves all that the store holds into the past.
func age(h *testbed.Home, by time.Duration) {
	db := expect.Must(store.Open(store.Options{Dir: h.Paths().Store, Now: time.Now, LockTimeout: time.Minute}))
	metas := expect.Must(db.Checkpoints(store.Filter{}))
	var all []*checkpoint.Checkpoint
	for _, meta := range slices.Backward(metas) {
		all = append(all, expect.Must(db.Load(meta)))
	}
	err := db.Remove(store.Removal{Checkpoints: metas})
	for _, saved := range all {
		saved.Created, saved.Order = saved.Created.Add(-by), time.Time{}
		err = errors.Join(err, db.Commit(store.Change{Checkpoint: saved}))
	}
	for _, row := range expect.Must(db.Sessions(store.SessionFilter{})) {
		row.Started, row.Active = row.Started.Add(-by), row.Active.Add(-by)
		err = errors.Join(err, db.Commit(store.Change{Session: &row}))
	}
	expect.OK(h.T, errors.Join(err, db.Close()))
}

// TestAWeekOfWork has no watcher, so that the hooks do all of it and the store can be aged.
// Each client plays each part once.
func TestAWeekOfWork(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"claude", "codex"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHome(t).With("CKPT_WATCH_AUTOSTART=false")
			usual, other := newClaude(t, h).install(), newCodex(t, h).install()
			if name == "codex" {
				usual, other = other, usual
			}
			playWeek(t, h, usual, other)
		})
	}
}

func playWeek(t *testing.T, h *testbed.Home, usual, other *client) {
	h.Write(".gitignore", ".claude/\n")
	commit := func() { _, _ = h.Git("add", "."), h.Git("commit", "-m", "More") }
	commit()

	t.Log("Monday: a feature")
	h.Git("checkout", "-b", "feature")
	term := usual.open()
	term.begin(feature.in(h.Project))
	term.quit()
	commit()

	t.Log("Tuesday: a hotfix on another branch")
	h.Git("checkout", "-b", "hotfix", "main")
	term = usual.open()
	usual.wantNoOther(hotfix, term.begin(hotfix.in(h.Project)).first())
	term.compact()
	usual.wantOnly(hotfix, term.say(goOn).first())
	term.quit()
	commit()

	t.Log("Wednesday: the return, and a change of agent at a usage limit")
	h.Git("checkout", "feature")
	limited := usual.open()
	usual.wantOnly(feature, limited.say(goOn, step{write: h.Path("window.go"), content: "two\n"}, step{limit: true}).first())
	limited.waitForRest("usage limit")
	testbed.Has(t, limited.screen(), feature.goal)
	term = other.resumed().open()
	got := term.say(goOn, step{write: h.Path("burst.go"), content: "three\n"}).first()
	other.wantOnly(feature, got)
	testbed.Has(t, other.brief(got), "window.go")
	term.compact()
	other.wantOnly(feature, term.say(goOn).first())
	term.quit()
	limited.quit()
	commit()

	t.Log("Thursday: two sessions side by side")
	h.Git("checkout", "main")
	one, two := usual.open(), other.open()
	usual.wantNoOther(manual, one.begin(manual.in(h.Project)).first())
	other.wantNoOther(upgrade, two.begin(upgrade.in(h.Project)).first())
	one.clear(manual.next)
	usual.wantOnly(manual, one.say(goOn).first())
	two.compact()
	other.wantOnly(upgrade, two.say(goOn).first())
	one.quit()
	two.quit()
	term = other.open()
	got = term.say("Take up the translation.", step{call: "workflow_checkpoint_load", args: object{"checkpointId": "Finnish", "continue": true}}).first()
	testbed.Has(t, got.String(), "2 pieces of work are open", manual.goal, upgrade.goal)
	testbed.Lacks(t, got.String(), briefTitle, manual.rule, upgrade.rule)
	term.compact()
	other.wantOnly(manual, term.say(goOn).first())
	term.quit()
	commit()

	t.Log("Friday: a work tree")
	tree := h.Path(".claude/worktrees/checkout")
	enter := []step{{tool: "EnterWorktree", args: object{"name": "checkout"}}}
	if usual.name == "claude" {
		term = usual.open()
	} else { // It has no tool to enter one.
		h.Git("worktree", "add", "-b", "checkout", tree)
		term, enter = usual.at(tree).open(), nil
	}
	term.begin(redesign.in(tree), enter...)
	testbed.Has(t, h.Ckpt("status"), redesign.goal, tree)
	term.kill()
	term = other.at(tree).open()
	other.wantOnly(redesign, term.say(goOn).first())
	term.quit()

	t.Log("Tuesday, four days later")
	age(h, 4*24*time.Hour)
	testbed.Has(t, h.Ckpt("resume"), "4 days ago", hotfix.goal, manual.goal, upgrade.goal, redesign.goal)
	testbed.Has(t, h.Ckpt("resume", "--all"), feature.goal) // Its last session named no next step, and it was committed.
	h.Git("checkout", "feature")
	term = usual.open()
	got = term.say(goOn).first()
	usual.wantOnly(feature, got)
	testbed.Has(t, usual.brief(got), "4 days ago", "burst.go")
	term.quit()
	h.Git("checkout", "main")
	h.Ckpt("resume", "postgres")
	usual.wantOnly(upgrade, usual.open().say(goOn).first())
	usual.wantHealthy()
}

func TestLoadingAPointersCheckpointAdoptsIt(t *testing.T) {
	forEachClient(t, func(t *testing.T, c *client) {
		c = c.with("CKPT_WATCH_AUTOSTART=false")
		term := c.install().open()
		term.work()
		term.quit()
		age(c.Home, 30*24*time.Hour)
		term = c.open()
		got := term.say("Load the last checkpoint and finish what it describes.", step{call: "workflow_checkpoint_load", args: object{}})
		testbed.Has(t, got.first().String(), "is old")
		term.compact()
		testbed.Has(t, section(c.brief(term.say(goOn).first()), "Rules"), rule)
	}, "claude", "codex")
}
