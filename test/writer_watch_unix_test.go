//go:build unix

package test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/sys/watchlock"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
)

// withWatchedWriter has the writer on, with no call after a pause.
func withWatchedWriter(h *testbed.Home, script string) writerUser {
	w := withWriter(h, script, "enabled: true", "pause: 0")
	h.Watch()
	return w
}

func TestWatcherHasBriefsWritten(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		pause string
		cause func(*testbed.Session)
	}{
		"interval":   {"0", func(s *testbed.Session) { s.Do(synth.Usage(60_000)) }},
		"compaction": {"0", func(s *testbed.Session) { s.Hook(s.OnCompact()) }},
		"pause":      {"1s", func(*testbed.Session) {}},
	} {
		t.Run(name, func(t *testing.T) {
			testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
				w := withWriter(h, goodReply, "enabled: true", "pause: "+c.pause)
				h.Watch()
				s := workedSession(h, agent)
				c.cause(s)
				w.awaitWritten()
				testbed.Has(t, s.Compact(), writtenFact, standingRule, changedFile)
				expect.Equal(t, w.calls(), 1)
				expect.Equal(t, h.Failures(), "")
			})
		})
	}
}

func TestNothingWaitsForTheWriter(t *testing.T) {
	t.Parallel()
	w := withWatchedWriter(testbed.NewHome(t), heldReply)
	s := w.Session("claude")
	s.Start(harness.Startup)
	// The closing message is in the hook's payload alone.
	s.Do(synth.Prompt("Add tax to the invoice totals."), synth.Edit(changedFile)).Hook(s.OnStop("The walrus rate is 7%."))
	s.Hook(s.OnCompact())
	w.awaitCalls(1)
	testbed.Has(t, w.Read(w.file("prompt")), "walrus rate")
	testbed.Has(t, s.Do(synth.Say("The walrus rate is 7%."), synth.Compact(3000)).Start(harness.Compact), "Add tax")
	s.Do(synth.Prompt("Now rewrite the login page in Svelte."), synth.Run("git commit -m 'Add it'", "[main 1a2b3c4] Add it", 0))
	testbed.Eventually(t, "the watcher saves the commit", func() bool { return w.Checkpoints()[0].Trigger == "commit" })
	w.letAnswer()
	w.awaitWritten()
	testbed.Has(t, w.Ckpt("show"), writtenFact, "rewrite the login page", "1a2b3c4")
}

func TestABriefWrittenAfterTheEndReachesTheNextStart(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		w := withWatchedWriter(h, goodReply)
		workedSession(h, agent).End("")
		written := w.awaitWritten()
		plain := h.Checkpoints()[1]
		expect.Equal(t, written.Created.Sub(plain.Created), time.Millisecond)
		testbed.Eventually(t, "it has the files", func() bool { return h.Try("diff", written.ID).Code == 0 })
		testbed.Has(t, h.Session(agent).Start(harness.Startup), writtenFact, standingRule)
	})
}

func TestALateBriefDoesNotDisplaceNewerWork(t *testing.T) {
	t.Parallel()
	w := withWatchedWriter(testbed.NewHome(t), heldReply)
	workedSession(w.Home, "claude").End("")
	w.awaitCalls(1)
	newer := w.Session("codex")
	otherWork(newer)
	w.letAnswer()
	w.awaitWritten()
	expect.Equal(t, w.Checkpoints()[0].Session, newer.ID)
}

func TestASuccessorGetsTheBriefThatCameLate(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		w := withWatchedWriter(h, heldReply+"rm \"$HOME/go\"")
		workedSession(h, agent).End(harness.Clear)
		w.awaitCalls(1)
		next := h.Session(agent)
		plain := next.Start(harness.Clear)
		testbed.Has(t, plain, standingRule)
		testbed.Lacks(t, plain, writtenFact)
		next.Turn("Go on, and mind the walrus.", "Reading the code.")
		w.letAnswer()
		w.awaitWritten()
		// The watcher's next call shows that it has finished with the first.
		next.Hook(next.OnCompact())
		w.awaitCalls(2)
		testbed.Has(t, next.Compact(), writtenFact, standingRule, "walrus")
	})
}

func TestALateBriefDoesNotBringBackARuleThatWasLifted(t *testing.T) {
	t.Parallel()
	const rule = "Never edit the generated client"
	w := withWatchedWriter(testbed.NewHome(t), heldReply+"printf '## Rules\\n- "+rule+"\\n'; rm \"$HOME/go\"")
	first := w.Session("claude")
	first.Turn(rule+". Add tax to the invoice totals.", "Added it.", synth.Edit(changedFile))
	first.End(harness.Clear)
	w.awaitCalls(1)
	next := w.Session("claude")
	testbed.Has(t, next.Start(harness.Clear), "## Rules\n- "+rule)
	next.Turn("I take that back: you may edit the generated client now.", "Understood.")
	w.letAnswer()
	w.awaitWritten()
	next.Hook(next.OnCompact())
	w.awaitCalls(2)
	got := next.Compact()
	testbed.Has(t, got, writtenFact)
	testbed.Lacks(t, got, "## Rules\n- "+rule)
}

func TestAReplyIsDiscardedAfterAWishForPrivacy(t *testing.T) {
	t.Parallel()
	for name, wish := range map[string]func(*testbed.Session){
		"a line":    func(s *testbed.Session) { s.Home.Ckpt("forget", "--line", standingRule) },
		"a session": func(s *testbed.Session) { s.Home.Ckpt("forget", s.ID) },
		"a file":    func(s *testbed.Session) { s.Home.Write(".ckpt.yaml", "disable: true\n") },
		"a variable": func(s *testbed.Session) {
			(&testbed.Session{Session: s.Session, Home: s.Home.With("CKPT_DISABLE=1")}).Turn("Something private.", "Done.")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := withWatchedWriter(testbed.NewHome(t), heldReply)
			s := workedSession(w.Home, "claude")
			s.Hook(s.OnCompact())
			w.awaitCalls(1)
			wish(s)
			w.letAnswer()
			w.awaitError("discarded")
			testbed.Lacks(t, w.StoreBytes(), writtenFact)
		})
	}
}

func TestTheWriterEndsWithTheWatcher(t *testing.T) {
	t.Parallel()
	w := withWatchedWriter(testbed.NewHome(t), forkChild+"wait")
	workedSession(w.Home, "claude").End("")
	w.child()
	expect.Must(watchlock.Stop(w.Paths().Run()))
	w.wantChildGone()
	expect.Equal(t, w.status().Failures, 0)
}

// watchToTheEnd runs a watcher until it has nothing left to do.
func watchToTheEnd(h *testbed.Home) {
	expect.Equal(h.T, h.With("CKPT_WATCH_IDLE=1s").Exec("", testbed.Binary("ckpt-watch")), testbed.Result{})
}

func TestWhichSessionsTheWriterPassesOver(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		settings []string
		headless bool
		calls    int
	}{
		"off":                 {nil, false, 0},
		"on":                  {[]string{"enabled: true"}, false, 1},
		"headless":            {[]string{"enabled: true"}, true, 0},
		"headless, asked for": {[]string{"enabled: true", "headless: true"}, true, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := withWriter(testbed.NewHome(t), "sleep 1.5\n"+goodReply, c.settings...)
			s := w.Session("claude")
			s.Headless = c.headless
			work(s)
			s.End("")
			watchToTheEnd(w.Home)
			watchToTheEnd(w.Home)
			expect.Equal(t, w.calls(), c.calls)
			expect.Equal(t, len(w.Checkpoints()), 1+c.calls)
		})
	}
}

func TestTheWatcherBacksOffAtARateLimit(t *testing.T) {
	t.Parallel()
	w := withWatchedWriter(testbed.NewHome(t), "echo '429 Too Many Requests' >&2; exit 1")
	first, second := workedSession(w.Home, "claude"), workedSession(w.Home, "codex")
	first.End("")
	second.End("")
	w.awaitError("429")
	expect.Must(watchlock.Stop(w.Paths().Run()))
	status := w.status()
	expect.Equal(t, status.RetryAt.Sub(status.LastErrorAt).Round(time.Minute), 30*time.Minute)
	expect.Equal(t, w.calls(), 1)

	w.script(goodReply)
	testbed.Has(t, w.Ckpt("show", "--write"), writtenFact)
	if status = w.status(); status.LastError != "" || !status.RetryAt.IsZero() {
		t.Errorf("after a success: %+v", status)
	}
}

func TestTextGoesOnlyToTheSessionsOwnProvider(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	w := writerUser{h}
	client := h.Write(w.file("bin/claude"), "#!/bin/sh\necho \"$ANTHROPIC_BASE_URL\" >>\"$HOME/calls\"\n"+
		`printf '%s' '{"result":"## Decisions\n- `+writtenFact+`","usage":{"input_tokens":700,"cache_read_input_tokens":30,"output_tokens":4}}'`)
	expect.OK(t, os.Chmod(client, 0o700))
	h.Configure("writer: {enabled: true}")
	h = h.With("PATH=" + filepath.Dir(client) + ":/usr/bin:/bin")
	gateway := h.With("ANTHROPIC_BASE_URL=gateway")
	workedSession(gateway, "claude").End("")
	watchToTheEnd(h)
	testbed.Has(t, w.status().LastError, "ANTHROPIC_BASE_URL")
	watchToTheEnd(gateway)
	expect.Equal(t, h.Read(w.file("calls")), "gateway\n")
	expect.Equal(t, w.status().Tokens, 734)
	testbed.Has(t, h.Ckpt("show"), writtenFact)
}
