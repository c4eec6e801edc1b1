package test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ckpt/internal/engine/overview"
	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

// compactedSession plays two turns, a compaction and a third turn.
func compactedSession(h *testbed.Home, agent string) *testbed.Session {
	s := h.Session(agent)
	s.Start(harness.Startup)
	s.Turn("Add paging to the invoice list. Never change the public API.", "Paging works.", synth.Edit("list.go"), synth.Usage(30_000))
	s.Turn("Now sort it by date.", "Sorting works.", synth.Usage(45_000), synth.Edit("sort.go"), synth.Usage(120_000))
	s.Compact()
	s.Turn("Add a filter too.", "The filter works.", synth.Usage(20_000), synth.Edit("filter.go"))
	return s
}

func TestTimelineComesFromTheTranscriptOrElseTheCheckpoints(t *testing.T) {
	testbed.ForEachAgent(t, func(t *testing.T, h *testbed.Home, agent string) {
		s := compactedSession(h, agent)
		check := func(source string, midTurn bool) {
			t.Helper()
			got := testbed.JSON[overview.Timeline](h, "timeline")
			has := func(tokens int) bool {
				return slices.ContainsFunc(got.Points, func(p overview.Point) bool { return p.Tokens == tokens })
			}
			if got.ID != s.ID || got.Source != source || !has(30_000) || !has(20_000) || has(45_000) != midTurn || got.Peak() != 120_000 ||
				len(got.Compactions) != 1 || got.Compactions[0].Before != 120_000 || len(got.Checkpoints) != len(h.Checkpoints()) {
				t.Errorf("from the %s: %+v", source, got)
			}
			text := h.Ckpt("timeline")
			testbed.Has(t, text, "█", "1 compaction", "peak 120k", "Compacted from 120k", got.Checkpoints[0].ID)
			testbed.Lacks(t, text, "\x1b")
		}
		check(overview.FromTranscript, true)
		if err := os.Remove(s.Path); err != nil {
			t.Fatal(err)
		}
		check(overview.FromCheckpoints, false)
	})
}

func TestViewsFindASessionOrSayWhyNot(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	refuses := func(want string, args ...string) {
		t.Helper()
		if result := h.Try(args...); result.Code != 2 || result.Stdout != "" || !strings.Contains(result.Stderr, want) {
			t.Errorf("ckpt %q: want an error with %q, got %+v", args, want, result)
		}
	}
	refuses("no checkpoint here yet", "timeline")
	refuses("no checkpoint here yet", "report")
	first, second, fresh := h.Session("claude"), h.Session("claude"), h.Session("codex")
	first.ID, second.ID = "abc1-first", "abc2-second"
	first.Turn("Add paging.", "Done.", synth.Usage(20_000))
	saved := h.Checkpoints()[0].ID
	second.Turn("Fix the login.", "Done.", synth.Usage(30_000))
	fresh.Hook(fresh.OnPrompt("Hello."))

	for _, name := range []string{first.ID, "ABC1", saved, saved[len(saved)-6:]} {
		if got := testbed.JSON[overview.Timeline](h, "timeline", name); got.ID != first.ID {
			t.Errorf("%s found %s", name, got.ID)
		}
	}
	testbed.Has(t, h.Ckpt("timeline"), second.ID)
	testbed.Has(t, h.With(first.Env()...).Ckpt("timeline"), first.ID)
	testbed.Lacks(t, h.Ckpt("report", "abc1", "--output", "-"), "Fix the login")
	for _, command := range []string{"timeline", "report"} {
		refuses("could be", command, "abc")
		refuses("`ckpt status`", command, "nothing-like-it")
		refuses("empty", command, " ")
		refuses("unexpected argument", command, "a", "b")
		testbed.Has(t, h.Ckpt("__complete", command, ""), first.ID+"\tclaude", second.ID)
	}
	refuses("route nowhere", "report", "--route", "nowhere")
	refuses("--limit", "report", "--limit", "many")
	for _, command := range []string{"status", "statusline", "timeline", "report"} {
		refuses("--help", command, "--nonsense")
		testbed.Has(t, h.Ckpt(command, "--help"), "Examples:\n  ckpt "+command)
	}
}

func addedFile(name string) string {
	return `<ins><small>files</small> <span class="text">` + name + "</span></ins>"
}

func TestReportHoldsBriefsAndChanges(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	compactedSession(h, "claude")
	saved := h.Checkpoints()
	page := h.Ckpt("report", "--output", "-")
	testbed.Has(t, page, "default-src &#39;none&#39;", `<li><span class="text">Never change the public API`, addedFile("sort.go"), "Compacted from 120k", "first checkpoint")
	for _, meta := range saved {
		testbed.Has(t, page, `id="`+meta.ID+`"`)
	}

	page = h.Ckpt("report", "--limit", "1", "--output", "-")
	testbed.Has(t, page, saved[0].ID, addedFile("filter.go"), "Older checkpoints are left out")
	testbed.Lacks(t, page, saved[1].ID, "first checkpoint", addedFile("sort.go"))

	h.Ckpt("forget", saved[0].ID)
	testbed.Lacks(t, h.Ckpt("report", "--output", "-"), saved[0].ID, "filter.go")
}

func TestReportGoesOnPastADamagedCheckpoint(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	compactedSession(h, "claude")
	saved := h.Checkpoints()
	err := filepath.WalkDir(h.Store, func(path string, entry os.DirEntry, err error) error {
		if err == nil && strings.Contains(entry.Name(), saved[1].ID) {
			h.Write(path, "damaged")
		}
		return err
	})
	result := h.Try("report", "--output", "-")
	if err != nil || result.Code != 0 {
		t.Fatal(err, result.Stderr)
	}
	testbed.Has(t, result.Stderr, "warning")
	testbed.Has(t, result.Stdout, "cannot be read", addedFile("filter.go"))
}

func TestReportIsPrivateAndGoesOnlyWhereAsked(t *testing.T) {
	t.Parallel()
	h := testbed.NewHome(t)
	h = h.With("TMPDIR="+h.Dir, "TMP="+h.Dir)
	h.Ckpt("save", "Saved by hand, with no sizes.")
	private := func(path string) {
		t.Helper()
		testbed.Has(t, h.Read(path), "<!DOCTYPE html>", "Saved by hand")
		if info, err := os.Stat(h.Path(path)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", path, info.Mode(), err)
		}
	}
	private(strings.TrimSpace(h.Ckpt("report")))
	if status := h.Git("status", "--porcelain"); status != "" {
		t.Errorf("the work tree was written to: %s", status)
	}
	if err := os.Chmod(h.Write("old report.HTML", "old"), 0o644); err != nil {
		t.Fatal(err)
	}
	h.Ckpt("report", "--output", "old report.HTML")
	private("old report.HTML")

	h.Write("main.go", "package main")
	for output, want := range map[string]string{"main.go": "only an .html file", ".": "not a file", "missing/a.html": "missing"} {
		if result := h.Try("report", "--output", output); result.Code != 2 || !strings.Contains(result.Stderr, want) {
			t.Errorf("--output %s: %+v", output, result)
		}
	}
	testbed.Has(t, h.Read("main.go"), "package main")
}
