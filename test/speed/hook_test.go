//go:build linux

package speed

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"ckpt/internal/brief"
	"ckpt/internal/harness"
	"ckpt/internal/sys/watchlock"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

// BenchmarkHook times a hook that has the store to itself.
func BenchmarkHook(b *testing.B) {
	eachSize(b, "MB", *megabytes, func(b *testing.B, size int) {
		hookEvents(b, followedSession(testbed.NewHome(b).With("CKPT_QUOTA_PER_SESSION=0"), size), func() {})
	})
}

// BenchmarkWatchedHook is BenchmarkHook with the watcher running, as it does by default.
func BenchmarkWatchedHook(b *testing.B) {
	eachSize(b, "MB", *megabytes, func(b *testing.B, size int) {
		h := testbed.NewHome(b).With("CKPT_QUOTA_PER_SESSION=0")
		s := followedSession(h, size)
		h.Watch()
		pid := watchlock.Look(h.Paths().Run()).PID
		hookEvents(b, s, func() {
			awaitIdle(pid, 100*time.Millisecond)
			// The baseline must not be the one to wake the processor.
			job{home: h, args: []string{program(b, "empty")}}.run()
		})
	})
}

// hookEvents times each event on a session. A save has a whole new turn to fold. settle is called
// where a real session would pause.
func hookEvents(b *testing.B, s *testbed.Session, settle func()) {
	h, story := s.Home, synth.NewStory(1)
	b.Run("PreToolUse", func(b *testing.B) {
		settle()
		againstEmpty(b, h, "", always(hook(s, s.OnCommand("go test ./... 2>&1 | tail -20"))))
	})
	b.Run("SessionStart", func(b *testing.B) {
		againstEmpty(b, h, "# Checkpoint", func() job {
			// Claude Code writes a compaction's boundary after the hook, and the others before it.
			if s.Agent == "claude" {
				s.Do(synth.Compact(3000))
			}
			s.Do(story.Turn()...).Hook(s.OnCompact())
			if settle(); s.Agent != "claude" {
				s.Do(synth.Compact(3000))
			}
			return hook(s, s.OnStart(harness.Compact))
		})
	})
	b.Run("Stop", func(b *testing.B) { timeSaves(b, s, story, settle, stopOf(s)) })
	b.Run("PreCompact", func(b *testing.B) { timeSaves(b, s, story, settle, s.OnCompact) })
}

func stopOf(s *testbed.Session) func() []byte {
	return func() []byte { return s.OnStop("The change is in and the tests pass.") }
}

func timeSaves(b *testing.B, s *testbed.Session, story *synth.Story, settle func(), payload func() []byte) {
	h := s.Home
	before, runs := len(h.Checkpoints("--session", s.ID)), 0
	againstEmpty(b, h, "", func() job {
		runs++
		settle()
		s.Do(story.Turn()...)
		return hook(s, payload())
	})
	if saved := len(h.Checkpoints("--session", s.ID)) - before; saved < runs*9/10 {
		b.Errorf("%d runs saved %d checkpoints\n%s", runs, saved, h.Failures())
	}
}

// BenchmarkSuccessor times a session that continues another: its start, which asks git what has
// changed, and its saves, which hold the lines of both.
func BenchmarkSuccessor(b *testing.B) {
	eachSize(b, "MB", *megabytes, func(b *testing.B, size int) {
		h := testbed.NewHome(b).With("CKPT_QUOTA_PER_SESSION=0")
		h.Write(filepath.Join(h.Project, "main.go"), "package main\n")
		h.Git("add", ".")
		h.Git("commit", "-m", "Start")
		s, story := followedSession(h, size), synth.NewStory(1)
		successor := func() *testbed.Session {
			s.Do(story.Turn()...).End(harness.Clear)
			s = h.Session(*client)
			return s
		}
		testbed.Has(b, successor().Start(harness.Startup), "# Checkpoint")
		b.Run("Stop", func(b *testing.B) { timeSaves(b, s, story, func() {}, stopOf(s)) })
		b.Run("SessionStart", func(b *testing.B) {
			againstEmpty(b, h, "# Checkpoint", func() job {
				next := successor()
				return hook(next, next.OnStart(harness.Startup))
			})
		})
	})
}

// BenchmarkFirstSight is the first hook call on a transcript that ckpt has never seen.
func BenchmarkFirstSight(b *testing.B) {
	eachSize(b, "MB", *megabytes, func(b *testing.B, size int) {
		h := testbed.NewHome(b)
		s := longSession(h, size).Do(synth.Prompt("Now port the refunds table."))
		againstEmpty(b, h, "refunds table", func() job {
			check(os.RemoveAll(h.Store))
			return hook(s, s.OnStart(harness.Compact))
		})
	})
}

func BenchmarkBrief(b *testing.B) {
	python, err := exec.LookPath("python3")
	if err != nil {
		b.Skip("the baseline needs python3")
	}
	eachSize(b, "MB", *megabytes, func(b *testing.B, size int) {
		h := testbed.NewHome(b)
		s := longSession(h, size)
		loop := job{home: h, args: []string{python, "-c", "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)", s.Path}}
		measure(b, loop, "x-python", "# Checkpoint", always(ckpt(h, "brief", s.Path)))
	})
}

// BenchmarkAddedTokens is the share of a session's tokens that ckpt adds: a brief at the start and
// after each compaction, and the tools' descriptions in every request.
func BenchmarkAddedTokens(b *testing.B) {
	h := testbed.NewHome(b)
	s := followedSession(h, 1)
	tools := brief.Tokens(h.MCP().Descriptions())
	for b.Loop() {
		added := tools + brief.Tokens(s.Compact())
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(tools), "tools-tokens")
		b.ReportMetric(float64(added-tools), "brief-tokens")
		for _, size := range []int{167_000, 244_800, 367_000} {
			b.ReportMetric(100*float64(added)/float64(size), fmt.Sprintf("%%-of-%dk", size/1000))
		}
	}
}
