package transcript_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"ckpt/internal/session"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
	"ckpt/internal/transcript"
	tt "ckpt/internal/transcript/transcripttest"
)

// tick sets a deadline that passes after the clock has been read so many times, which is about once a line.
func tick(follower *tt.Follower, readings int) {
	now := time.Unix(0, 0)
	follower.Deadline = now.Add(time.Duration(readings))
	follower.Now = func() time.Time {
		now = now.Add(1)
		return now
	}
}

func TestReadingStopsAtTheDeadlineAndGoesOn(t *testing.T) {
	t.Parallel()
	s, follower := start(t, "claude")
	story := synth.NewStory(3)
	for i := range 4 {
		expect.OK(t, s.Append(story.Turn()...))
		delegate(t, s, fmt.Sprint(i), story.Turn()...)
	}
	want := tt.Events(t, follower.Agent, s.Path)
	reads := 0
	for behind := true; behind; reads++ {
		if tick(follower, 25); reads > 1000 {
			t.Fatal("reading makes no progress")
		}
		behind = follower.Sync(t, s.Path).Behind
	}
	got, expected := tt.Describe(follower.Events), tt.Describe(want)
	slices.Sort(got)
	slices.Sort(expected)
	if reads < 3 || !slices.Equal(got, expected) {
		t.Errorf("%d reads gave %d events, want %d", reads, len(got), len(expected))
	}
}

func TestSkimmingGivesBothEndsInTimeAndTheRestLater(t *testing.T) {
	forEachAgent(t, func(t *testing.T, s *synth.Session, follower *tt.Follower) {
		expect.OK(t, s.Append(synth.Prompt("First"), synth.EndTurn()))
		expect.OK(t, s.Generate(1, 8<<20))
		expect.OK(t, s.Append(synth.Prompt("Last"), synth.EndTurn()))
		data, err := os.ReadFile(s.Path)
		expect.OK(t, err)
		lines := bytes.Count(data, []byte("\n"))
		whole := tt.Events(t, follower.Agent, s.Path)

		follower.Skim = true
		tick(follower, lines/2)
		result := follower.Sync(t, s.Path)
		got := prompts(follower)
		if result.Behind || !follower.Position.Skimmed || got[0].Text != "First" || got[len(got)-1].Text != "Last" {
			t.Fatalf("result = %+v, from %q to %q", result, got[0].Text, got[len(got)-1].Text)
		}

		expect.OK(t, s.Append(synth.Prompt("More")))
		tick(follower, lines/2)
		if result = follower.Sync(t, s.Path); follower.Restarts != 0 || len(prompts(follower)) != len(got)+1 {
			t.Errorf("the next hook restarted %d times: %+v", follower.Restarts, result)
		}

		follower.Deadline = time.Time{}
		follower.Sync(t, s.Path)
		if follower.Position.Skimmed || len(prompts(follower)) != len(tt.Only(whole, session.Prompt))+1 {
			t.Errorf("without a deadline, read %d prompts", len(prompts(follower)))
		}

		follower.Position = transcript.Position{}
		tick(follower, 2*lines)
		if follower.Sync(t, s.Path); follower.Position.Skimmed {
			t.Error("skimmed with time to read it all")
		}
	})
}

func TestSkimmingPassesOverSubagentsFirst(t *testing.T) {
	t.Parallel()
	s, follower := start(t, "claude")
	expect.OK(t, s.Append(synth.Prompt("First")))
	child := delegate(t, s, "big")
	expect.OK(t, child.Generate(1, 6<<20))
	s.At = child.At
	expect.OK(t, s.Append(synth.Prompt("Middle"), synth.Prompt("Last")))
	follower.Skim = true
	tick(follower, 400)
	if result := follower.Sync(t, s.Path); result.Behind || !follower.Position.Skimmed {
		t.Errorf("result = %+v", result)
	}
	tt.Expect(t, prompts(follower), "prompt: First", "prompt: Middle", "prompt: Last")
}
