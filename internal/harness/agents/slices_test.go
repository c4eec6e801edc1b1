package agents_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"ckpt/internal/harness"
	"ckpt/internal/harness/agents"
	"ckpt/internal/session"
	"ckpt/internal/testbed/expect"
	"ckpt/internal/testbed/synth"
	tt "ckpt/internal/transcript/transcripttest"
)

// fold applies events to a saved state and saves it again.
func fold(t testing.TB, saved []byte, events []session.Event) []byte {
	var state session.State
	if saved != nil {
		expect.OK(t, state.UnmarshalBinary(saved))
	}
	for _, event := range events {
		state.Apply(event)
	}
	saved, err := state.MarshalBinary()
	expect.OK(t, err)
	return saved
}

// checkSlices lets data arrive in about the given number of slices, cut at any byte, and returns its events.
func checkSlices(t testing.TB, agent harness.Agent, data []byte, seed uint64, pieces int) []session.Event {
	random := rand.New(rand.NewPCG(seed, 1))
	path, follower := filepath.Join(t.TempDir(), "session.jsonl"), tt.Follow(agent)
	state := fold(t, nil, nil)
	for rest := data; len(rest) > 0; {
		n := min(1+random.IntN(1+2*len(data)/pieces), len(rest))
		tt.Append(t, path, string(rest[:n]))
		rest = rest[n:]
		seen := len(follower.Events)
		follower.Sync(t, path)
		state = fold(t, state, follower.Events[seen:])
	}
	whole := tt.Events(t, agent, path)
	if diff := cmp.Diff(whole, follower.Events); diff != "" || follower.Restarts != 0 {
		t.Fatalf("seed %d: %d restarts; one pass (-) and slices (+):\n%s", seed, follower.Restarts, diff)
	}
	if !bytes.Equal(state, fold(t, nil, whole)) {
		t.Fatalf("seed %d: the same events give another state when it is saved and loaded between them", seed)
	}
	return whole
}

func TestFoldingInSlicesEqualsOnePass(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent harness.Agent) {
		for _, path := range recorded(t, agent, "transcripts/*.json*") {
			for seed, pieces := range []int{3, 20, 200} {
				checkSlices(t, agent, readFile(t, path), uint64(seed), pieces)
			}
		}
		// The largest is read in one pass on two goroutines.
		for seed, size := range []int64{50 << 10, 200 << 10, 500 << 10, 2 << 20} {
			s := asFile(synth.New(agent.Name(), t.TempDir(), "/proj"))
			expect.OK(t, s.Generate(uint64(seed), size))
			if events := checkSlices(t, agent, readFile(t, s.Path), uint64(seed), 100); len(tt.Only(events, session.Prompt)) == 0 {
				t.Errorf("seed %d gave no prompt", seed)
			}
		}
	})
}

// This is the same property for a client that keeps a database, or other files beside its transcript.
func TestFollowingStepByStepEqualsOnePass(t *testing.T) {
	forEachAgent(t, func(t *testing.T, agent harness.Agent) {
		s, follower, story := written(t, agent), tt.Follow(agent), synth.NewStory(7)
		for range 6 {
			for _, step := range story.Turn() {
				expect.OK(t, s.Append(step))
				follower.Sync(t, s.Path)
			}
		}
		// Copilot CLI keeps only the latest task list.
		whole := tt.Except(tt.Events(t, agent, s.Path), session.TaskList)
		if diff := cmp.Diff(whole, tt.Except(follower.Events, session.TaskList)); diff != "" || follower.Restarts != 0 || len(whole) == 0 {
			t.Errorf("%d restarts; one pass (-) and steps (+):\n%s", follower.Restarts, diff)
		}
	})
}

func FuzzTranscript(f *testing.F) {
	const window, maxSeed = 6, 5 << 10
	all := agents.All()
	for i, agent := range all {
		for _, path := range recorded(f, agent, "transcripts/*.json*") {
			lines := bytes.SplitAfter(readFile(f, path), []byte("\n"))
			for at := 0; at < len(lines); at += window {
				if seed := bytes.Join(lines[at:min(at+window, len(lines))], nil); len(seed) < maxSeed {
					f.Add(uint8(i), seed)
				}
			}
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		agent := all[int(which)%len(all)]
		var once, resumed []session.Event
		var memo []byte
		continuous := agent.NewDecoder(harness.Source{}, nil)
		for line := range bytes.Lines(data) {
			continuous.Decode(line, func(e session.Event) { once = append(once, e) })
			decoder := agent.NewDecoder(harness.Source{}, memo)
			decoder.Decode(line, func(e session.Event) { resumed = append(resumed, e) })
			if memo = decoder.Memo(); !json.Valid(memo) {
				t.Fatalf("memo %q is not JSON", memo)
			}
		}
		// A memo, like the cleaning step, replaces bytes that are not UTF-8.
		if want, got := tt.Describe(once), tt.Describe(resumed); utf8.Valid(data) && !slices.Equal(want, got) {
			t.Errorf("one decoder gives %q, and one for each line %q", want, got)
		}
		for _, e := range once {
			if e.Tokens < 0 || e.Spent < 0 || e.Kind == session.Rewind && e.Turns <= 0 {
				t.Errorf("malformed event %+v", e)
			}
		}
	})
}

func FuzzPayload(f *testing.F) {
	for _, agent := range agents.All() {
		for _, path := range recorded(f, agent, "payloads/*.json") {
			f.Add(readFile(f, path))
		}
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		for _, agent := range agents.All() {
			signal, err := agent.Signal(payload, environment())
			if signal.Moment != harness.Other && (err != nil || signal.Session == "") {
				t.Errorf("%s acts on %+v, %v", agent.Name(), signal, err)
			}
			reply := agent.Encode(signal, harness.Reply{Context: string(payload), Notice: "n"})
			for line := range bytes.Lines(reply) {
				if signal.Moment == harness.Other && !signal.Permit || !json.Valid(line) {
					t.Errorf("%s prints %q for %+v", agent.Name(), reply, signal)
				}
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for _, agent := range agents.All() {
		b.Run(agent.Name(), func(b *testing.B) {
			s := synth.New(agent.Name(), b.TempDir(), "/proj")
			expect.OK(b, s.Generate(1, 20<<20))
			for b.Loop() {
				b.SetBytes(tt.Follow(agent).Sync(b, s.Path).Bytes)
			}
		})
	}
}
