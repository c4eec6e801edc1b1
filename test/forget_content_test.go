package test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/harness"
	"ckpt/internal/store"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

// traces returns every byte of the store and of a push to a folder, and all that search finds for some words.
func traces(h *testbed.Home, folder, words string) string {
	h.T.Helper()
	h.Ckpt("push", folder, "--name", "shop", "--all")
	hits := fmt.Sprint(testbed.JSON[[]store.Hit](h, "recall", words))
	return strings.ToLower(hits + h.StoreBytes() + h.With("CKPT_HOME="+folder).StoreBytes())
}

// settle lets the clock pass the times of a made-up transcript, and has it go on from there.
func settle(s *testbed.Session) {
	time.Sleep(time.Until(s.At))
	s.At = time.Now().UTC()
}

// refold moves every offset of a transcript, so that all of it is read again. OpenCode's database has none.
func refold(s *testbed.Session) {
	if s.Agent != "opencode" {
		s.Home.Write(s.Path, "\n"+s.Home.Read(s.Path))
	}
}

func TestForgettingAWordWhereverItIs(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("Tidy up the billing module and its tests. ", 4) + "Then the quokka importer " + strings.Repeat("with all its parts, ", 9) + "please."
	for name, say := range map[string]func(*testbed.Session){
		"long goal": func(s *testbed.Session) { s.Turn(long, "Done.") },
		"earlier":   func(s *testbed.Session) { s.Turn("Fix the quokka importer.", "Done."); s.Turn("commit", "Done.") },
		"closing": func(s *testbed.Session) {
			s.Do(synth.Prompt("Tidy the docs.")).Hook(s.OnStop("Tidied. The quokka page is gone."))
		},
		"command": func(s *testbed.Session) { s.Turn("Seed it.", "Done.", synth.Run("./seed --name quokka", "ok", 0)) },
		"error": func(s *testbed.Session) {
			s.Turn("Test it.", "It fails.", synth.Run("go test ./...", "--- FAIL: TestQuokka\nFAIL quokka", 1))
		},
		"output": func(s *testbed.Session) {
			s.Turn("Seed it.", "It fails.", synth.Run("./seed", "reading\nerror: no such table\nerror: the quokka is missing", 1))
		},
		"no result": func(s *testbed.Session) {
			s.Do(synth.Prompt("Seed it."), synth.Run("./seed --name quokka", "ok", 0))
			lines := slices.Collect(strings.Lines(s.Home.Read(s.Path)))
			s.Home.Write(s.Path, strings.Join(lines[:len(lines)-1], ""))
			s.Hook(s.OnStop(""))
		},
		"title": func(s *testbed.Session) { s.Home.Ckpt("save", "--goal", "Port the quokka importer") },
		"rule":  func(s *testbed.Session) { s.Turn("Always ask the quokka in this repo.", "Noted.") },
		"risky": func(s *testbed.Session) { s.Hook(s.OnCommand("git reset --hard quokka")) },
		"task": func(s *testbed.Session) {
			s.Turn("Plan it.", "Done.", synth.Tasks(checkpoint.Task{ID: "1", Title: "Weigh the quokka", Status: checkpoint.Pending}))
		},
		"file":   func(s *testbed.Session) { s.Turn("Write it.", "Done.", synth.Edit("zoo/quokka.go")) },
		"answer": func(s *testbed.Session) { s.Turn("Ask me.", "Done.", synth.Ask("Which animal?", "The quokka")) },
		"unread": func(s *testbed.Session) { s.Do(synth.Prompt("Feed the quokka.")) },
		"note":   func(s *testbed.Session) { s.Home.Ckpt("remember", "Prices are in cents. Ask the quokka.") },
		"context": func(s *testbed.Session) {
			s.Home.MCP().Call("workflow_checkpoint_save", `{"context":{"pet":"a quokka"}}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, folder := testbed.NewHome(t), t.TempDir()
			s := workedSession(h, "claude")
			say(s)
			settle(s)
			if name != "unread" {
				testbed.Has(t, traces(h, folder, "quokka"), "quokka")
			}
			testbed.Has(t, strings.ToLower(h.Ckpt("forget", "--line", "quokka", "--dry-run")), "would forget", "quokka")
			h.Ckpt("forget", "--line", "quokka")
			testbed.Lacks(t, traces(h, folder, "quokka"), "quokk")
			s.Do(synth.Say("Tidied. The quokka page is gone.")) // The agent has not forgotten.
			refold(s)
			brief := s.Compact()
			testbed.Has(t, brief, standingRule)
			testbed.Lacks(t, brief+traces(h, folder, "quokka")+h.Failures(), "quokk")
		})
	}
}

func TestWhatTheUserTypesAgainIsKept(t *testing.T) {
	testbed.ForAllAgents(t, func(t *testing.T, h *testbed.Home, agent string) {
		const rule = "Do not commit"
		first := h.Session(agent)
		first.Start(harness.Startup)
		first.Turn("Build the feeder. "+rule+".", "Built it.", synth.Edit("feeder.go"))
		first.End("")
		settle(first)
		h.Ckpt("forget", "--line", rule)
		second := h.Session(agent)
		testbed.Lacks(t, second.Start(harness.Startup), rule)
		second.Turn("Test the feeder. "+rule+".", "Tested it.")
		testbed.Has(t, second.Compact(), rule)

		expect.OK(t, os.Remove(filepath.Join(h.Paths().Store, "plain.store", "index.db")))
		h.Ckpt("prune")
		testbed.Has(t, second.Compact(), rule)
		testbed.Has(t, h.Ckpt("recall", "commit"), "Test the feeder. "+rule)
		testbed.Lacks(t, h.StoreBytes(), "Build the feeder. "+rule)
	})
}

func TestForgettingFindsAnAccentInEitherForm(t *testing.T) {
	t.Parallel()
	const joined, apart = "Zo\u00eb Bront\u00eb", "Zoe\u0308 Bronte\u0308"
	for _, typed := range []string{joined, apart} {
		h, folder := testbed.NewHome(t), t.TempDir()
		s := workedSession(h, "claude")
		s.Turn("Open the account of "+joined+".", "Done.")
		s.Turn("Attach the scan of "+apart+" too.", "Done.")
		h.Ckpt("remember", "Bill "+apart+" monthly")
		settle(s)
		h.Ckpt("forget", "--line", typed)
		refold(s)
		testbed.Lacks(t, strings.ToLower(traces(h, folder, "bront")), "bront")
	}
}

func TestForgettingLeavesTheRestAlone(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := workedSession(h, "claude")
	s.Turn("Use Redis for the queue. Keep the giraffe table.", "Done. The import is done and works.")
	h.Ckpt("remember", "Prices are in cents. Use Redis for the queue.")
	testbed.Has(t, h.Try("forget", "--line", "Use Postgres for the queue").Stderr, "0 lines")
	h.Ckpt("forget", "--line", "- Agent: Done.")
	h.Ckpt("forget", "--line", "Use Redis for the queue.")
	testbed.Has(t, h.Ckpt("show", "--budget", "3000"), "… Keep the giraffe table.", "… The import is done and works.")
	testbed.Has(t, h.Ckpt("recall", "cents"), "Prices are in cents.")
	testbed.Lacks(t, h.StoreBytes(), "Redis")
}

func TestAPushHoldsNoHashOfAShortLine(t *testing.T) {
	t.Parallel()
	h, folder := testbed.NewHome(t), t.TempDir()
	h.Ckpt("save", "--decision", "Try quokka", "--next", "Write the docs")
	h.Ckpt("remember", "quokka")
	h.Ckpt("forget", "--line", "quokka")
	testbed.Has(t, h.StoreBytes(), `"fingerprint"`)
	h.Ckpt("push", folder, "--name", "shop", "--all")
	testbed.Lacks(t, h.With("CKPT_HOME="+folder).StoreBytes(), `"fingerprint"`, `"l-`)
}

func TestForgettingReachesExportsAndTheirSnapshots(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Git("init", "-q")
	h.Configure("export:\n  auto: [brief, json]\n")
	h.Write("main.go", "package main\n")
	h.Ckpt("save", "--decision", queueLine)
	second := testbed.JSON[checkpoint.Meta](h, "save", "--next", "Write the docs")
	testbed.Has(t, storedCode(h), "walrus")
	h.Ckpt("forget", "--line", "walrus")
	testbed.Lacks(t, storedCode(h)+h.Read("CHECKPOINT.md"), "walrus")
	h.Write("main.go", "broken\n")
	h.Ckpt("rewind", second.ID, "--yes")
	testbed.Has(t, h.Read("main.go")+h.Read("CHECKPOINT.md"), "package main", "Write the docs")

	h.Ckpt("save", "--decision", "Keep the giraffe table")
	h.Write("CHECKPOINT.md", h.Read("CHECKPOINT.md")+"My own line.\n")
	result := h.Try("forget", "--line", "giraffe")
	expect.Equal(t, result.Code != 0, true)
	testbed.Has(t, result.Stderr, "still in", "CHECKPOINT.md")
}

// storedCode returns the content of the snapshots' packs.
func storedCode(h *testbed.Home) string {
	return h.With("CKPT_HOME=" + filepath.Join(h.Paths().Store, "plain.store", "objects")).StoreBytes()
}

// Each made-up sentence has a word of its own, by which any trace of it shows.
func TestForgettingRandomLinesLeavesNoTrace(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		encrypted, watched := seed&1 != 0, seed&2 != 0
		t.Run(fmt.Sprintf("encrypted=%t,watched=%t", encrypted, watched), func(t *testing.T) {
			t.Parallel()
			h, folder, random := testbed.NewHome(t), t.TempDir(), rand.New(rand.NewPCG(seed, 14))
			if encrypted {
				h.Configure("encryption:\n  enabled: true\n  key_file: " + h.Write(filepath.Join(h.Dir, "key"), strings.Repeat("5a", 32)) + "\n")
			}
			if watched {
				h.Watch()
			}
			var words []string
			word := func() string {
				words = append(words, fmt.Sprintf("zq%06dqz", random.IntN(1e6)))
				return words[len(words)-1]
			}
			var s *testbed.Session
			for i := range 2 {
				s = h.Session(synth.AllAgents()[(2*int(seed)+i)%5])
				s.Start(harness.Startup)
				for range 3 {
					s.Turn(fmt.Sprintf("Rework the `%s` module. Never touch %s.\n\n- keep %s\n- drop **%s**", word(), word(), word(), word()),
						fmt.Sprintf("I changed [%s](src/a.go:3). Next comes `%s`, if you agree.", word(), word()),
						synth.Say("Looking at "+word()+" first."), synth.Edit("src/"+word()+".go"),
						synth.Tasks(checkpoint.Task{ID: "1", Title: "Port " + word(), Status: checkpoint.Pending}),
						synth.Run("go test ./"+word(), "FAIL: no "+word(), 1))
				}
				s.Turn(fmt.Sprintf("Always use %s in this repo.", word()), "Noted.")
				settle(s)
			}
			testbed.Has(t, h.Ckpt("rules"), "repository")
			traces(h, folder, "module")
			title := h.Checkpoints()[0].Work.Title
			testbed.Has(t, title, "qz")
			var gone []string
			for range 4 {
				bullets := slices.DeleteFunc(strings.Split(h.Ckpt("show", "--budget", []string{"400", "3000"}[random.IntN(2)]), "\n"),
					func(line string) bool { return !strings.HasPrefix(line, "- ") || !strings.Contains(line, "qz") })
				bullet := bullets[random.IntN(len(bullets))]
				testbed.Lacks(t, h.Ckpt("forget", "--line", bullet), "Not found")
				gone = append(gone, slices.DeleteFunc(slices.Clone(words), func(w string) bool { return !strings.Contains(bullet, w) })...)
			}
			// One is a rule of the repository, and one the title of a piece of work.
			for _, w := range words {
				if (w == words[len(words)-1] || strings.Contains(title, w)) && !slices.Contains(gone, w) {
					h.Try("forget", "--line", w) // It may have gone with a bullet.
					gone = append(gone, w)
				}
			}
			refold(s)
			texts := []string{s.Compact(), h.Ckpt("rules"), h.Try("resume").Stdout, traces(h, folder, strings.Join(gone, " OR "))}
			for _, meta := range h.Checkpoints() { // No scan can see into an encrypted blob.
				texts = append(texts, h.Ckpt("show", meta.ID, "--json"))
			}
			left := strings.Join(texts, "\n")
			testbed.Lacks(t, left, gone...)
			testbed.Has(t, left, "qz")
		})
	}
}

func TestForgettingTellsOfTheUsersFilesInSnapshots(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h.Git("init", "-q")
	h.Write("main.go", "package main\n")
	h.Write("docs/ideas.md", "Perhaps a **Walrus** broker?\n")
	h.Ckpt("save", "--decision", queueLine)
	h.Ckpt("export", "--format", "brief", "--output", "docs/handover.md")
	saved := testbed.JSON[checkpoint.Meta](h, "save", "--next", "Write the docs")
	h.Write("docs/ideas.md", "Perhaps no broker?\n")

	testbed.Has(t, h.Ckpt("forget", "--line", "walrus", "--dry-run", "--snapshots"), "docs/ideas.md")
	said := h.Ckpt("forget", "--line", "walrus")
	testbed.Has(t, said, "still in 1 file of yours", "docs/ideas.md", "--snapshots")
	testbed.Has(t, storedCode(h), "Walrus")
	testbed.Lacks(t, storedCode(h), queueLine)

	testbed.Has(t, h.Ckpt("forget", "--line", "walrus", "--snapshots"), "Took 1 file out")
	testbed.Lacks(t, strings.ToLower(h.StoreBytes()), "walrus")
	testbed.Has(t, h.Ckpt("forget", "--line", "main.go"), "still in 1 file of yours")
	h.Write("main.go", "broken\n")
	h.Ckpt("rewind", saved.ID, "--yes")
	testbed.Has(t, h.Read("main.go")+h.Read("docs/ideas.md"), "package main", "Perhaps no broker?")
}

func TestWhatIsTypedAgainIsKnownWhateverTheClockSaid(t *testing.T) {
	testbed.ForAllAgents(t, func(t *testing.T, h *testbed.Home, agent string) {
		const rule = "Never deploy on Fridays."
		ahead := h.Session(agent)
		ahead.At = ahead.At.AddDate(0, 0, 7)
		ahead.Start(harness.Startup)
		ahead.Turn("Build the feeder. "+rule, "Built it.")
		h.Ckpt("forget", "--line", rule)
		refold(ahead)
		testbed.Lacks(t, ahead.Compact()+h.StoreBytes(), "Fridays")

		behind := h.Session(agent)
		behind.At = behind.At.AddDate(0, 0, -7)
		behind.Start(harness.Startup)
		behind.Turn("Test the feeder. "+rule, "Tested it.")
		testbed.Has(t, behind.Compact(), rule)
		expect.OK(t, os.Remove(filepath.Join(h.Paths().Store, "plain.store", "index.db")))
		testbed.Has(t, behind.Compact(), rule)
		testbed.Has(t, h.Ckpt("recall", "Fridays"), "Test the feeder. "+rule)

		h.Ckpt("forget", "--line", rule)
		refold(behind)
		testbed.Lacks(t, behind.Compact()+h.StoreBytes(), "Fridays")
		behind.Turn("Ship the feeder. "+rule, "Shipped it.") // In a session that is under way.
		testbed.Has(t, behind.Compact(), rule)
	})
}

func TestATrustedPullKeepsWhatWasGivenAgainSince(t *testing.T) {
	t.Parallel()
	desk, laptop, folder := testbed.NewHome(t), testbed.NewHome(t), t.TempDir()
	lines := []string{"Never deploy on Fridays.", "Keep the giraffe table.", "Feed the walrus at noon."}
	for _, line := range lines {
		desk.Ckpt("save", "--decision", line)
	}
	note := testbed.JSON[checkpoint.Note](desk, "remember", "Prices are in cents")
	desk.Ckpt("push", folder, "--name", "shop")
	laptop.Ckpt("pull", folder, "--name", "shop", "--trust")
	for _, line := range lines {
		desk.Ckpt("forget", "--line", line)
	}
	desk.Ckpt("forget", note.ID)
	desk.Ckpt("push", folder, "--name", "shop")

	s := laptop.Session("claude")
	s.At = time.Now().UTC()
	s.Start(harness.Startup)
	s.Do(synth.Prompt("Build the feeder. "+lines[0]), synth.Edit("feeder.go"))
	laptop.Ckpt("remember", lines[1])
	laptop.Ckpt("remember", note.Text)
	testbed.Has(t, laptop.Ckpt("pull", folder, "--name", "shop", "--trust"), "Kept what you gave again")
	testbed.Has(t, s.Compact()+laptop.Ckpt("recall", "recent"), lines[0], lines[1], note.Text)
	testbed.Lacks(t, laptop.StoreBytes(), "walrus")
	testbed.Has(t, laptop.Ckpt("pull", folder, "--name", "shop", "--trust"), "0 removals")

	laptop.Ckpt("push", folder, "--name", "shop")
	desk.Ckpt("pull", folder, "--name", "shop", "--trust")
	testbed.Has(t, desk.Ckpt("recall", "Fridays giraffe cents"), lines[0], lines[1], note.Text)
}

func TestAPushHoldsNoHashOfWhatItNeverSent(t *testing.T) {
	t.Parallel()
	h, folder := testbed.NewHome(t), t.TempDir()
	h.Ckpt("save", "--decision", "The alarm is off on Sundays", "--next", "Write the docs")
	h.Ckpt("forget", remember(h, "The spare key is under the mat").ID)
	h.Ckpt("forget", "--line", "The alarm is off on Sundays")
	h.Ckpt("push", folder, "--name", "shop", "--all")
	testbed.Lacks(t, h.With("CKPT_HOME="+folder).StoreBytes(), `"fingerprint"`, `"l-`)
	h.Ckpt("save", "--decision", queueLine)
	h.Ckpt("push", folder, "--name", "shop")
	h.Ckpt("forget", "--line", queueLine)
	testbed.Has(t, h.Ckpt("push", folder, "--name", "shop"), "1 removal")
}

func TestARunningAgentBringsBackNoneOfManyForgottenLines(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := workedSession(h, "claude")
	s.Turn("Feed the walrus at noon.", "Done.")
	h.Ckpt("forget", "--line", "walrus")
	var many strings.Builder
	for i := range 250 {
		fmt.Fprintf(&many, "Quokka number %d is fed. ", i)
	}
	s.Turn("Count them.", many.String())
	testbed.Has(t, h.Ckpt("forget", "--line", "quokka"), "250 sentences")
	settle(s)
	s.Turn("Go on.", "Now the walrus has had its fish.")
	testbed.Lacks(t, s.Compact()+h.StoreBytes(), "walrus")
}
