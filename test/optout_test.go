package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

// turnNow plays a turn whose lines have the times that a client would give them.
func turnNow(s *testbed.Session, prompt, closing string, work ...synth.Step) harness.Reply {
	s.At = time.Now()
	s.Do(synth.Prompt(prompt)).Do(work...).Do(synth.Say(closing), synth.EndTurn())
	time.Sleep(time.Until(s.At) + 10*time.Millisecond) // A file's time can lag by a tick.
	return s.Hook(s.OnStop(closing))
}

func privateTurn(s *testbed.Session) harness.Reply {
	return turnNow(s, "Never mention my resignation. Draft my resignation letter.", "Drafted the resignation.", synth.Edit("resignation.txt"))
}

// wantNothingPrivate makes ckpt read all that it will, and then searches the store.
func wantNothingPrivate(h *testbed.Home) {
	h.T.Helper()
	h.Try("import", "--history")
	h.Try("recall", "letter")
	h.Session("claude").Start(harness.Startup)
	if strings.Contains(h.StoreBytes(), "resignation") {
		h.T.Error("the store holds private work")
	}
}

func TestAnOptOutCoversTheWholeProject(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"disable: true\n", "redact:\n  patterns: ['resig\\w+']\n"} {
		for _, place := range [][2]string{
			{"project", "linked/src"}, {"linked", "project"}, {"linked", "sibling"}, {"project/src", "project/src"}, {"plain", "plain/a/b"}, {".", "project"},
		} {
			t.Run(text[:6]+" in "+place[0]+" for "+place[1], func(t *testing.T) {
				t.Parallel()
				h := testbed.NewHome(t)
				h.Git("commit", "--quiet", "--allow-empty", "-m", "first")
				h.Git("worktree", "add", "--quiet", "../linked")
				h.Git("worktree", "add", "--quiet", "../sibling")
				h.Write(filepath.Join(h.Dir, place[0], ".ckpt.yaml"), text)
				there := h.In(filepath.Dir(h.Write(filepath.Join(h.Dir, place[1], "file"), "")))
				privateTurn(there.Session("codex"))
				wantNothingPrivate(h)
				expect.Equal(t, len(there.Checkpoints()) == 0, strings.HasPrefix(text, "disable"))
			})
		}
	}
}

func TestAFileThatMayBeAnOptOutStoresNothingAndIsToldOnce(t *testing.T) {
	t.Parallel()
	for _, file := range [][2]string{
		{".ckpt.yaml", "disabled: true"}, {".ckpt.yaml", "redact:\npatterns: [resignation]"}, {".ckpt.yaml", "enabled: false"},
		{".ckpt.yaml", `redact: {patterns: ["\bresignation"]}`}, {".ckpt.yaml", "disable:true"}, {".ckpt.yml", "disable: true"}, {"ckpt.yaml", "disable: true"}, {".ckpt.yaml.txt", "disable: true"},
	} {
		t.Run(file[0]+" "+file[1], func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t)
			path := h.Write(file[0], file[1])
			s := h.Session("claude")
			testbed.Has(t, s.Hook(s.OnStart(harness.Startup)).Notice, "nothing is saved", path)
			expect.Equal(t, privateTurn(s), harness.Reply{})
			testbed.Has(t, h.Try("doctor").Stdout, file[0])
			expect.OK(t, os.Remove(path))
			wantNothingPrivate(h)
		})
	}
}

func TestWorkDoneWhileOffIsNeverRead(t *testing.T) {
	t.Parallel()
	offByVariable := func(s *testbed.Session, cause harness.Cause) {
		on := s.Home
		s.Home = on.With("CKPT_DISABLE=1")
		s.Start(cause)
		privateTurn(s)
		s.Home = on
	}
	for name, play := range map[string]func(*testbed.Session){
		"killed before": func(s *testbed.Session) {
			offByVariable(s, harness.Resume)
			wantNothingPrivate(s.Home)
			s.Start(harness.Resume)
		},
		"lifted while it runs": func(s *testbed.Session) {
			path := s.Home.Write(".ckpt.yaml", "disable: true")
			privateTurn(s)
			expect.OK(s.Home.T, os.Remove(path))
		},
		"index lost while off": func(s *testbed.Session) {
			offByVariable(s, harness.Resume)
			expect.OK(s.Home.T, os.Remove(storeUser{s.Home}.files("index.db")[0]))
			wantNothingPrivate(s.Home)
			s.Start(harness.Resume)
		},
		"gone into a private folder": func(s *testbed.Session) {
			s.Dir = filepath.Dir(s.Home.Write(filepath.Join(s.Home.Dir, "private", ".ckpt.yaml"), "disable: true"))
			privateTurn(s)
			s.Dir = s.Home.Project
			s.Start(harness.Resume)
		},
	} {
		t.Run(name, func(t *testing.T) {
			testbed.ForAllAgents(t, func(t *testing.T, h *testbed.Home, agent string) {
				s := h.Session(agent)
				s.Start(harness.Startup)
				turnNow(s, "Build the invoice export. Never touch the ledger tables.", "Built it.", synth.Edit("export.go"))
				play(s)
				turnNow(s, "Rewrite the login page in Svelte.", "Rewrote it.", synth.Edit("login.svelte"))
				testbed.Has(t, h.Ckpt("show", "--budget", "2000"), "ledger tables", "in Svelte")
				wantNothingPrivate(h)
				for _, path := range (storeUser{h}).databases() {
					expect.OK(t, os.Remove(path))
				}
				testbed.Has(t, s.Compact(), "ledger tables", "in Svelte")
				wantNothingPrivate(h)
			})
		})
	}
	t.Run("off from its start", func(t *testing.T) {
		testbed.ForAllAgents(t, func(t *testing.T, h *testbed.Home, agent string) {
			s := h.Session(agent)
			offByVariable(s, harness.Startup)
			wantNothingPrivate(h)
			s.Start(harness.Resume)
			turnNow(s, "Rewrite the login page in Svelte.", "Rewrote it.")
			testbed.Has(t, h.Ckpt("show"), "in Svelte")
			wantNothingPrivate(h)
		})
	})
	for name, keepsID := range map[string]bool{"fork that names its parent": true, "copy that does not": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t)
			s, fork := h.Session("claude"), h.Session("claude")
			turnNow(s, "Build the invoice export. Never touch the ledger tables.", "Built it.")
			offByVariable(s, harness.Resume)
			if history := h.Read(s.Path); keepsID {
				h.Write(fork.Path, history)
			} else {
				h.Write(fork.Path, strings.ReplaceAll(history, s.ID, fork.ID))
				fork.Start(harness.Fork)
			}
			fork.Do(synth.Usage(20_000)).Start(harness.Startup)
			turnNow(fork, "Rewrite the login page in Svelte.", "Rewrote it.")
			testbed.Has(t, h.Ckpt("show"), "in Svelte")
			wantNothingPrivate(h)
		})
	}
}

func TestAnAgentCannotSaveOrLoadWhereCkptIsOff(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := workedSession(h, "codex")
	s.Home = h.With("CKPT_DISABLE=1")
	s.Start(harness.Resume)
	refused := h.MCP().Request("tools/call", `{"name":"remember","arguments":{"text":"Plan the resignation"},"_meta":{"threadId":"`+s.ID+`"}}`)
	testbed.Has(t, refused.Raw, "turned off by CKPT_DISABLE")
	h.Write(".ckpt.yaml", "disable: true")
	text, failed := h.MCP().Try("remember", `{"text":"Plan the resignation"}`)
	expect.Equal(t, failed, true)
	testbed.Has(t, text, "turned off by")
	for tool, arguments := range map[string]string{"workflow_checkpoint_load": `{}`, "recall": `{"query":"ledger"}`} {
		text, _ = h.MCP().Try(tool, arguments)
		testbed.Has(t, text, "turned off by")
	}
	wantNothingPrivate(h)
}

func TestPatternsHoldWhenTheFolderIsRenamedUnderASession(t *testing.T) {
	t.Parallel()
	u := newStoreUser(t)
	u.Write(".ckpt.yaml", "redact:\n  patterns: [resignation]\n")
	s := workedSession(u.Home, "claude")
	elsewhere := u.moveTo(u.Project + " moved").In(t.TempDir())
	s.Do(synth.Prompt("Draft my resignation letter."), synth.Say("Drafted it."), synth.EndTurn())
	wantNothingPrivate(elsewhere)
}

// summarise has Claude Code compact its context to a summary.
func summarise(s *testbed.Session, summary string) string {
	const row = `{"type":"user","isCompactSummary":true,"timestamp":%q,"message":{"role":"user","content":%q}}` + "\n"
	s.Hook(s.OnCompact())
	s.Do(synth.Compact(3000))
	expect.OK(s.Home.T, s.Write(fmt.Appendf(nil, row, s.At.Format(time.RFC3339Nano), summary)))
	return s.Start(harness.Compact)
}
