package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

// afterEachEnding plays a task in an open session, and ends it in each way that users do.
func afterEachEnding(t *testing.T, next func(*testing.T, *testbed.Home, *testbed.Session)) {
	for _, how := range []string{"by hand", "by the agent", "by a checkout"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			h := committedHome(testbed.NewHome(t))
			if how == "by a checkout" {
				h.Git("checkout", "-b", "limits")
			}
			s := limiter.write(started(h, "claude"))
			s.Turn("Note it in the changelog.", "Noted.", written(h, "CHANGELOG.md"))
			if commitByHand(h); how == "by the agent" {
				s.Turn("commit", "Committed.", commit("Add the limiter"))
			} else if how == "by a checkout" {
				h.Git("checkout", "-b", "refunds", "main")
			}
			next(t, h, s)
			brief := s.Compact()
			testbed.Has(t, brief, refunds.goal)
			testbed.Has(t, underRules(brief), refunds.rule)
			testbed.Lacks(t, brief, limiter.rule)
			work := listWork(h, "--all")
			if len(work) != 2 || work[1].Title != limiter.goal {
				t.Fatalf("the work is %+v", work)
			}
			testbed.Lacks(t, h.Ckpt("show", work[1].ID), refunds.facts()...)
			expect.OK(t, os.Remove(expect.Must(filepath.Glob(filepath.Join(h.Store, "*", "index.db")))[0]))
			testbed.Lacks(t, h.Ckpt("show", work[1].ID), refunds.facts()...)
		})
	}
}

func rulesOfSubagent(s *testbed.Session) string {
	return s.Hook(s.Payload("SubagentStart", `"agent_id":"a1"`, `"agent_type":"general"`)).Context
}

func TestTheNextTaskMayBeginWithAPlan(t *testing.T) {
	afterEachEnding(t, func(t *testing.T, h *testbed.Home, s *testbed.Session) {
		s.Turn(refunds.goal+". "+refunds.rule+". Propose a plan first.", "The retry charges twice. We could use a key or a lock.")
		testbed.Lacks(t, rulesOfSubagent(s), limiter.rule)
		s.Turn("Compare that with an outbox table and a nightly reconciliation.", "The key is simpler.")
		s.Turn("Go ahead.", "That is written.", written(h, refunds.file))
	})
}

func TestTheNextTaskMayChangeTheChangelogToo(t *testing.T) {
	afterEachEnding(t, func(_ *testing.T, h *testbed.Home, s *testbed.Session) {
		h.Write("CHANGELOG.md", "Refunds\n")
		s.Turn(refunds.goal+". "+refunds.rule+".", "That is written.", written(h, refunds.file), synth.Edit("CHANGELOG.md"))
	})
}

func TestAChoreOrAVisitEndsNoTask(t *testing.T) {
	for name, before := range map[string]func(*testbed.Home){
		"after a commit":    func(h *testbed.Home) { commitByHand(h) },
		"on another branch": func(h *testbed.Home) { commitByHand(h); h.Git("checkout", "-b", "review", "HEAD~") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := committedHome(testbed.NewHome(t))
			s := limiter.write(started(h, "claude"))
			before(h)
			for _, chore := range []string{"Which Postgres version does staging run these days?", "Watch the pipeline and summarise its slowest jobs."} {
				s.Turn(chore, "Here it is.")
				testbed.Has(t, s.Compact(), limiter.goal, limiter.rule, limiter.file)
			}
			h.Git("checkout", "main")
			s.Turn("Fix it.", "Fixed.", synth.Edit(limiter.file))
			testbed.Has(t, s.Compact(), limiter.rule)
			if work := listWork(h, "--all"); len(work) != 1 {
				t.Errorf("the work is %+v", work)
			}
		})
	}
}

func TestAnOpenSessionsWorkFollowsItsChangesToABranch(t *testing.T) {
	for name, git := range map[string][]string{"renamed": {"branch", "-m", "limits"}, "new": {"checkout", "-b", "limits"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := committedHome(testbed.NewHome(t))
			s := limiter.write(started(h, "claude"))
			h.Git(git...)
			folder, other := t.TempDir(), committedHome(testbed.NewHome(t))
			h.Ckpt("push", folder, "--name", "shop")
			s.Turn("Store the counters somewhere that survives a deploy.", "They are in Redis.", written(h, "cache/redis.go"))
			testbed.Has(t, s.Compact(), limiter.rule, limiter.file)
			if work := listWork(h, "--all"); len(work) != 1 || work[0].Branch != "limits" {
				t.Errorf("the work is %+v", work)
			}
			other.Git("checkout", "-b", "limits")
			other.Ckpt("pull", folder, "--name", "shop", "--trust")
			testbed.Has(t, freshStart(other), limiter.rule)
		})
	}
}

func TestWorkComesAlongToTheBranchOnWhichItIsCommitted(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	limiter.write(started(h, "claude")).End("")
	h.Git("checkout", "-b", "limits")
	commitByHand(h)
	testbed.Has(t, freshStart(h), limiter.rule, limiter.file)
}

func TestGoingOnWithANewRequestRevivesNoEndedRule(t *testing.T) {
	t.Parallel()
	h := committedHome(testbed.NewHome(t))
	limiter.write(started(h, "claude")).End("")
	commitByHand(h)
	testbed.Lacks(t, h.Ckpt("rules"), limiter.rule)
	s := started(h, "claude")
	s.Turn("Charge public API customers in billing when they pass the rate limit.", "I would add an overage line. Shall I?")
	s.Turn("continue", "Written.", written(h, "billing/overage.go"))
	testbed.Lacks(t, s.Compact(), limiter.rule)
}

func TestASessionLoadsOtherWorkAndThenItsOwnAgain(t *testing.T) {
	for name, steps := range map[string][]synth.Step{
		"after edits":    {synth.Edit(refunds.file), synth.Edit("CHANGELOG.md"), refunds.fails()},
		"before an edit": {refunds.fails()},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t).With("CKPT_RESTORE_MODE=pointer")
			first := limiter.begin(started(h, "claude"))
			first.Turn("Note it in the changelog.", "Noted. Next I will "+limiter.next+".", synth.Edit("CHANGELOG.md"))
			first.End("")
			s := started(h, "codex")
			s.Turn(refunds.goal+". "+refunds.rule+".", "Next I will "+refunds.next+".", steps...)
			for _, k := range []task{limiter, refunds} {
				s.Do(synth.Prompt("Leave that. Load the other checkpoint."))
				toolsOf(s).Call("workflow_checkpoint_load", `{"checkpointId":"`+k.goal+`","continue":true}`)
				s.Do(synth.Edit(k.file), synth.Say("Written."), synth.EndTurn()).Hook(s.OnStop(""))
				k.only(t, h.Ckpt("show", "--budget", "6000"))
			}
			wantOpen(t, h, refunds, limiter)
		})
	}
}

// A list of rules ends in the same way wherever its task does: in its session, for a subagent and at a new start.
func TestAListOfRulesEndsWithItsTask(t *testing.T) {
	const lasting, limited, alsoLimited = "force-push", "touch billing/", "rename the columns"
	for name, list := range map[string]string{
		"by its lead-in": "For this task:\n- Never touch billing/\n- Never rename the columns\n\nNever force-push.",
		"item by item":   "Keep in mind:\n- Never touch billing/ in this task\n- Never force-push\n- Never rename the columns during this task",
	} {
		for _, next := range []string{"same session", "another branch", "new session", "inherited"} {
			t.Run(name+"/"+next, func(t *testing.T) {
				t.Parallel()
				h := committedHome(testbed.NewHome(t))
				s := started(h, "claude")
				s.Turn(limiter.goal+".\n\n"+list, "That is written.", written(h, limiter.file))
				testbed.Has(t, underRules(s.Compact()), lasting, limited, alsoLimited)
				if next == "inherited" {
					s.End("")
					s = started(h, "claude")
					s.Turn("Go on.", "That is written.", written(h, "api/window.go"))
				}
				commitByHand(h)
				var texts []string
				if next == "new session" {
					s.End("")
					texts = append(texts, freshStart(h), h.Ckpt("rules"))
				} else {
					if next == "another branch" {
						h.Git("checkout", "-b", "refunds")
					}
					s.Do(synth.Prompt(refunds.goal + "."))
					texts = append(texts, rulesOfSubagent(s))
					s.Do(written(h, refunds.file), synth.Say("Written."), synth.EndTurn()).Hook(s.OnStop(""))
					texts = append(texts, s.Compact(), h.Ckpt("show", "--budget", "6000"))
				}
				for _, text := range texts {
					testbed.Has(t, text, lasting)
					testbed.Lacks(t, text, limited, alsoLimited)
				}
			})
		}
	}
}

func TestASessionRejoinsTheOlderOfTwoOpenTasks(t *testing.T) {
	for name, c := range map[string]struct {
		prompt, file string
		rejoins      bool
	}{
		"by asking to go on":    {"Go on with the rate limiting of the public API.", "api/window.go", true},
		"by its words and file": {"Make the rate limiting of the public API per tenant.", limiter.file, true},
		"by its file alone":     {"Log every request with its tenant and latency.", limiter.file, false},
		"by its words alone":    {"Write a blog post on the rate limiting of the public API.", "blog/post.md", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t)
			limiter.begin(started(h, "claude")).End("")
			migration.begin(started(h, "claude")).End("")
			s := started(h, "codex")
			s.Turn(c.prompt, "That is written.", synth.Edit(c.file))
			brief := s.Compact()
			testbed.Lacks(t, brief, migration.facts()...)
			expect.Equal(t, []bool{strings.Contains(brief, limiter.rule), strings.Contains(rulesOfSubagent(s), limiter.rule), len(listWork(h, "--all")) == 2},
				[]bool{c.rejoins, c.rejoins, c.rejoins})
			testbed.Has(t, h.Ckpt("resume", "the rate limiting work"), "continues")
		})
	}
}

func TestARejoinedTaskLosesTheRuleThatItsRequestLifts(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	limiter.begin(started(h, "claude")).End("")
	migration.begin(started(h, "claude")).End("")
	s := started(h, "claude")
	s.Turn("Continue the rate limiting of the public API. You can touch billing/ now.", "That is written.", synth.Edit(limiter.file))
	brief := s.Compact()
	testbed.Has(t, brief, limiter.failure)
	testbed.Lacks(t, underRules(brief)+rulesOfSubagent(s), limiter.rule)
}

func TestOnlyALeadInThatGovernsItsRulesFollowsThemToOtherWork(t *testing.T) {
	for lead, follows := range map[string]bool{"Build the confidential layoff list for the Berlin office, with these constraints:": false, "When you deploy:": true} {
		t.Run(lead, func(t *testing.T) {
			t.Parallel()
			h := committedHome(testbed.NewHome(t))
			s := started(h, "claude")
			s.Turn(limiter.goal+".\n\n"+lead+"\n- Never force-push\n- Always run the linter", "That is written.", written(h, limiter.file))
			commitByHand(h)
			h.Git("checkout", "-b", "refunds")
			brief := refunds.begin(s).Compact()
			testbed.Has(t, brief, "force-push")
			expect.Equal(t, strings.Contains(brief, lead), follows)
		})
	}
}

func TestASubagentHearsTheBansOfTheRequestInHand(t *testing.T) {
	t.Parallel()
	s := started(testbed.NewHome(t), "claude")
	s.Turn("Plan the port of the scripts to Python. Don't write any code yet.", "Here is the plan.")
	testbed.Has(t, rulesOfSubagent(s), "any code yet")
	s.Do(synth.Prompt("Refactor the parser but don't change the public API. It is slow today. Do not commit.\n<pasted_content id=\"a\">\nDo not phone me.\n</pasted_content id=\"a\">"))
	heard := rulesOfSubagent(s)
	testbed.Has(t, heard, "don't change the public API", "Do not commit")
	testbed.Lacks(t, heard, "any code yet", "slow", "phone")
	s.Do(synth.Say("Done."), synth.EndTurn(), synth.Prompt("ok, commit it"))
	testbed.Has(t, rulesOfSubagent(s), "don't change the public API", "ok, commit it")
}
