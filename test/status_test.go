package test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/overview"
	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

func onlyLiveSession(t *testing.T, h *testbed.Home, flags ...string) overview.Live {
	t.Helper()
	status := testbed.JSON[overview.Status](h, append([]string{"status"}, flags...)...)
	if len(status.Sessions) != 1 {
		t.Fatalf("want one live session: %+v", status)
	}
	return status.Sessions[0]
}

func TestStatusFollowsASessionWithoutAWatcher(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		testbed.Has(t, h.Ckpt("status"), "No live session in "+h.Project, "no checkpoint yet", "not running")
		s := h.Session(agent)
		s.Start(harness.Startup)
		s.Turn("Add paging to the invoice list.", "Paging works.", synth.Edit("list.go"), synth.Usage(20_000))
		saved := h.Checkpoints()[0]
		live := onlyLiveSession(t, h)
		if live.ID != s.ID || live.Tokens != 20_000 || live.CompactsAt == 0 || live.Latest.ID != saved.ID || live.Added != 0 ||
			live.Next.Tokens != 70_000 || live.Next.Trigger != checkpoint.TriggerInterval || live.Next.Due != "" {
			t.Errorf("after a turn: %+v", live)
		}

		s.Do(synth.Prompt("Now sort it."), synth.Edit("sort.go"), synth.Usage(75_000))
		if live := onlyLiveSession(t, h); live.Tokens != 75_000 || !live.Unsaved || live.Next.Due != checkpoint.TriggerInterval {
			t.Errorf("in mid-turn: %+v", live)
		}
		testbed.Has(t, h.Ckpt("status"), agent+" "+s.ID[:8], "75k tokens", saved.ID, "due now (interval)", "saved at the next hook")
		if got := h.Checkpoints(); len(got) != 1 {
			t.Errorf("status saved something: %+v", got)
		}

		restored := s.Compact()
		s.Do(synth.Usage(9000))
		live = onlyLiveSession(t, h)
		if live.Tokens != 9000 || live.Compactions != 1 || live.Added < len(restored)/6 || live.Added > len(restored)/2 {
			t.Errorf("after a brief of %d bytes: %+v", len(restored), live)
		}

		s.End("")
		testbed.Has(t, h.Ckpt("status"), "No live session", h.Checkpoints()[0].ID)
	})
}

func TestStatusKeepsToItsWorkTreeAndToClientsThatLive(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	gone := h.Command("git", "--version")
	if err := gone.Run(); err != nil {
		t.Fatal(err)
	}
	killed := h.Session("claude")
	killed.PID = gone.Process.Pid
	killed.Start(harness.Startup)

	other := h.In(filepath.Dir(h.Write(filepath.Join(h.Dir, "other", "a.txt"), "")))
	s := other.With("CKPT_TRIGGERS_TOKEN_INTERVAL=7000", "CKPT_TRIGGERS_COMPACTS_AT=90000", "CKPT_ROUTE=billing").Session("claude")
	s.PID = os.Getpid()
	s.Turn("Add paging.", "Done.", synth.Usage(20_000))

	testbed.Has(t, h.Ckpt("status"), "No live session")
	if live := onlyLiveSession(t, h, "--all"); live.ID != s.ID || live.Next.Tokens != 27_000 || live.CompactsAt != 90_000 {
		t.Errorf("the session's own settings do not hold: %+v", live)
	}
	testbed.Has(t, h.Ckpt("status", "--all"), other.Project, "route billing", "22%")
	testbed.Has(t, h.With("CKPT_DISABLE=1").Ckpt("status"), "turned off")
	h.Watch()
	testbed.Has(t, h.Ckpt("status"), "Watcher  running · pid ")
}

func gaugePayload(s *testbed.Session, tokens, percent int) string {
	dir, _ := json.Marshal(s.Dir)
	return fmt.Sprintf(`{"session_id":%q,"workspace":{"project_dir":%s},"model":{"id":%q},"context_window":`+
		`{"context_window_size":1000000,"current_usage":{"input_tokens":%d},"used_percentage":%d}}`, s.ID, dir, s.Model, tokens, percent)
}

// statusLine requires one line and nothing else, whatever the input.
func statusLine(h *testbed.Home, stdin string, flags ...string) string {
	h.T.Helper()
	result := h.Exec(stdin, testbed.Binary("ckpt"), append([]string{"statusline"}, flags...)...)
	if result.Code != 0 || result.Stderr != "" || !strings.HasPrefix(strings.TrimPrefix(result.Stdout, "\x1b[2m"), "ckpt ") || strings.Count(result.Stdout, "\n") != 1 {
		h.T.Errorf("statusline with %.80q: %+v", stdin, result)
	}
	return result.Stdout
}

func TestStatusLineTellsOfTheSessionThatTheClientNames(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s, other := h.Session("claude"), h.Session("claude")
	testbed.Has(t, statusLine(h, ""), "no live session")
	testbed.Has(t, statusLine(h, gaugePayload(s, 40_000, 10)), "10% 40k/367k", "not following")
	s.Start(harness.Startup)
	testbed.Has(t, statusLine(h, gaugePayload(s, 40_000, 10)), "not saved yet")
	s.Turn("Add paging.", "Done.", synth.Usage(40_000))
	other.Turn("Fix the login.", "Done.", synth.Usage(300_000))

	payload := gaugePayload(s, 60_000, 15)
	if got, want := statusLine(h.In(h.Dir), payload), "ckpt █░░░░░░░ 16% 60k/367k · saved just now · next at 90k\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	testbed.Has(t, statusLine(h, gaugePayload(s, 60_000, 60)), "89% 60k/67k")
	testbed.Has(t, statusLine(h, ""), "300k/367k")
	testbed.Has(t, statusLine(h, payload, "--color"), "\x1b[32m")
	testbed.Lacks(t, statusLine(h.With("NO_COLOR=1"), payload, "--color"), "\x1b")
	testbed.Has(t, statusLine(h.With("CKPT_DISABLE=1"), payload), "60k/367k · off")
}

func TestStatusLineNeverFailsOrHangs(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	s := h.Session("claude")
	s.Turn("Add paging.", "Done.", synth.Usage(40_000))
	payload := gaugePayload(s, 60_000, 15)
	for _, stdin := range []string{
		"\x00\xff", "null", "[]", `"x"`, payload[:70], strings.Repeat("[", 3<<20), gaugePayload(s, -5, -5), gaugePayload(s, 1<<62, 1),
		`{"session_id":7,"context_window":[],"model":null}`, `{"session_id":"\u001b[2J\n","cwd":"/no/such\u0000"}`,
	} {
		testbed.Lacks(t, statusLine(h, stdin), "\x1b")
	}
	testbed.Has(t, statusLine(h.With("CKPT_HOME="+h.Write("a-file", "x")), payload), "60k/367k", "ckpt doctor")

	for written, want := range map[string]string{"": "40k/367k", payload: "60k/367k"} {
		cmd := h.Command(testbed.Binary("ckpt"), "statusline")
		stdin, err := cmd.StdinPipe()
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(stdin, written)
		out, err := cmd.Output()
		if err != nil {
			t.Errorf("with stdin left open: %v", err)
		}
		testbed.Has(t, string(out), want)
	}
}
