package test

import (
	"testing"

	"ckpt/internal/harness"
	"ckpt/internal/sys/watchlock"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

// The limits are those of a user namespace of the watcher's own. With one watch it hears hooks and polls
// all else, which is how it always works on macOS and Windows.
func TestWatcherWorksWhenInotifyIsSpent(t *testing.T) {
	t.Parallel()
	for name, limit := range map[string]string{
		"no instance": "echo 0 >max_inotify_instances", "no watch": "echo 0 >max_inotify_watches", "one watch": "echo 1 >max_inotify_watches",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := testbed.NewHome(t)
			limited := []string{"--map-root-user", "sh", "-c", "cd /proc/sys/user && " + limit + ` && exec "$0"`}
			if h.Command("unshare", append(limited, "true")...).Run() != nil {
				t.Skip("this system gives a user no namespace with limits of its own")
			}
			exited := h.WatchWith(h.Command("unshare", append(limited, testbed.Binary("ckpt-watch"))...))
			s := h.Session("claude")
			s.Start(harness.Startup)
			s.Do(synth.Prompt("Port the parser."), synth.Usage(50_000))
			want := []string{"interval@50000"}
			wantSaved(t, h, want...)
			for _, note := range [][2]string{
				{"THOUGHTS.md", "Decision: use a table for the operators\n"},
				{"THOUGHTS.md", "Decision: use a table for the operators\nDecision: keep the old lexer\n"},
				{".autonomous/runs/today/THOUGHTS.md", "Decision: report every error at once\n"},
			} {
				h.Write(note[0], note[1])
				want = append(want, "thoughts@50000")
				wantSaved(t, h, want...)
			}
			if _, err := watchlock.Stop(h.Paths().Run()); err != nil || h.Failures() != "" {
				t.Fatal(err, h.Failures())
			}
			<-exited
		})
	}
}
