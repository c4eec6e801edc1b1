package session_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
	"ckpt/internal/session"
	"ckpt/internal/session/rank"
)

// randomEvent draws from every kind of event, with wording that sets off each rule of the fold.
func randomEvent(r *rand.Rand) session.Event {
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	thing := func() string {
		name := pick("cache", "router", "ledger", "parser", "uploader", "索引")
		return name + pick("", " layer", " for tenants", fmt.Sprint(" v", r.IntN(40)), fmt.Sprint(" ", r.IntN(9)))
	}
	say := func(forms ...string) string {
		var text strings.Builder
		for range 1 + r.IntN(4) {
			text.WriteString(strings.NewReplacer("X", thing(), "Y", thing()).Replace(pick(forms...)) + pick(" ", "\n", "\n\n"))
		}
		return text.String()
	}
	task := []checkpoint.Task{{
		ID: pick("", "1", "2"), Title: pick("", thing()),
		Status: checkpoint.TaskStatus(pick("pending", "completed", "")), Phase: pick("", "one"),
	}}
	items := []checkpoint.Item{{
		Section: checkpoint.Sections()[r.IntN(7)], Text: thing(),
		Origin: checkpoint.Origin(pick("user", "file")), Explicit: true, Score: r.Float32(),
	}}
	prompt := say("Never touch the X.", "Add a X.", "ok", "2", "It still fails.", "Actually, use X instead of Y.",
		"We decided on X.", "error: X not found", "請加上X。")
	prose := say("I added the X and the Y.", "Next I will test the X.", "1. Keep the X\n2. Drop the Y",
		"The root cause is the X.", "I recommend X because of Y.", "Let me check:")
	command := pick("go test ./...", "pytest a.py | tail", "git commit -m 'Add it'", "git push", "./run.sh", "ls", "git switch x")
	outcome := session.Outcome(r.IntN(4))
	events := []session.Event{
		{Kind: session.Prompt, Text: prompt, Queued: r.IntN(5) == 0},
		{Kind: session.Prose, Text: prose}, {Kind: session.Prose, Text: prose}, {Kind: session.Prose, Text: prose},
		{Kind: session.Edit, Subject: thing() + ".go", Deleted: r.IntN(9) == 0},
		{
			Kind: session.Command, Subject: command, Outcome: outcome,
			Text: pick("", "FAIL: "+thing(), "[main 1234abc] Add it", "Switched to branch 'x'"),
		},
		{Kind: session.TurnEnd, Outcome: outcome},
		{Kind: session.Usage, Tokens: r.IntN(1000), Spent: r.IntN(100), Window: r.IntN(2) * 5000},
		{Kind: session.Setting, Dir: pick("", "/a", `C:\b`), Branch: pick("", "dev"), Model: "m", Headless: r.IntN(50) == 0},
		{Kind: session.Answer, Subject: "Which " + thing() + "?", Text: thing()},
		{Kind: session.Rejection, Subject: command, Text: prompt},
		{Kind: session.Plan, Text: "# Plan for the " + thing() + "\n" + prose},
		{Kind: session.TaskList, Tasks: task}, {Kind: session.TaskChange, Tasks: task},
		{Kind: session.Compaction, Tokens: 10}, {Kind: session.Rewind, Turns: r.IntN(3)},
		{
			Kind: session.Noted, Items: items, Tasks: task,
			Retracted: []string{checkpoint.LineID(thing())},
		},
		{Kind: session.Inherited, Items: items, Tasks: task},
		{Kind: session.Unknown, Subject: thing()},
		{Kind: session.Summary, Text: prose},
		{Kind: session.Condensed, Items: items, Through: session.Mark{Order: r.IntN(9), Turn: r.IntN(3)}},
		{Kind: session.JobStart, Job: pick("a", "b"), Subject: command, Delegated: r.IntN(2) == 0}, {Kind: session.JobEnd, Job: "a"},
	}
	const common = 8
	e := events[r.IntN(common)]
	if r.IntN(5) == 0 {
		e = events[r.IntN(len(events))]
	}
	e.At = time.Unix(r.Int64N(1<<32), r.Int64N(1e9))
	return e
}

func fold(seed uint64, events int) *session.State {
	s, r := &session.State{}, rand.New(rand.NewPCG(seed, 0))
	for range events {
		s.Apply(randomEvent(r))
	}
	return s
}

func marshal(t testing.TB, s *session.State) []byte {
	t.Helper()
	data, err := s.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func reload(t testing.TB, s *session.State) *session.State {
	t.Helper()
	loaded := &session.State{}
	if err := loaded.UnmarshalBinary(marshal(t, s)); err != nil {
		t.Fatal(err)
	}
	return loaded
}

func distill(s *session.State) []checkpoint.Item {
	return brief.Distill(s, brief.Tree{Root: "/a"}, policy.DefaultLayers())
}

// live compares every field of two states, but for their scratch space.
var live = []cmp.Option{cmp.Exporter(func(reflect.Type) bool { return true }), cmpopts.EquateEmpty(), cmpopts.IgnoreTypes(rank.Features{})}

func TestFoldingInSlicesEqualsOnePass(t *testing.T) {
	const events = 900
	for seed := range uint64(6) {
		sliced, r, cuts := &session.State{}, rand.New(rand.NewPCG(seed, 0)), rand.New(rand.NewPCG(seed, 1))
		for range events {
			before := sliced.Progress
			sliced.Apply(randomEvent(r))
			after := sliced.Progress
			if after.Work < before.Work || after.Edits < before.Edits || after.Prompts < before.Prompts || after.Commits < before.Commits {
				t.Fatalf("seed %d: counts fell from %+v to %+v", seed, before, after)
			}
			if cuts.IntN(10) == 0 {
				sliced = reload(t, sliced)
			}
		}
		whole := fold(seed, events)
		if diff := cmp.Diff(whole, sliced, live...); diff != "" {
			t.Errorf("seed %d: the states differ:\n%s", seed, diff)
		}
		if diff := cmp.Diff(distill(whole), distill(reload(t, sliced))); diff != "" {
			t.Errorf("seed %d: the items differ:\n%s", seed, diff)
		}
	}
}

func TestConcludingLeavesTheStateAsItWas(t *testing.T) {
	for seed := range uint64(20) {
		s := fold(seed, 50*int(seed+1))
		before := marshal(t, s)
		const message = "I fixed the parser, and the tests pass."
		concluded := marshal(t, s.Concluded(message, false, time.Time{}))
		if !bytes.Equal(marshal(t, s), before) || bytes.Equal(concluded, before) {
			t.Errorf("seed %d: the state changed, or its copy did not", seed)
		}
		if !bytes.Equal(marshal(t, reload(t, s).Concluded(message, false, time.Time{})), concluded) {
			t.Errorf("seed %d: a loaded state concludes differently", seed)
		}
	}
}

// Only the race detector can fail this.
func TestAStateCanBeReadWhileItIsSaved(t *testing.T) {
	s := fold(1, 60)
	var reader sync.WaitGroup
	reader.Go(func() { distill(s) })
	marshal(t, s)
	reader.Wait()
}

func TestStateIsBounded(t *testing.T) {
	s := &session.State{}
	for i := range 3000 {
		name := strings.Map(func(r rune) rune { return r - '0' + 'k' }, fmt.Sprint(i))
		s.Apply(session.Event{Kind: session.Prompt, Text: "Add the " + name + " report."})
		s.Apply(session.Event{Kind: session.Edit, Subject: "/a/" + name + ".go"})
		s.Apply(run("go test ./"+name, session.Failed, strings.Repeat("FAIL ", 1000)))
		s.Apply(session.Event{Kind: session.Prose, Text: "I added the " + name + " report to the `" + name + "Page` handler."})
		s.Apply(session.Event{Kind: session.Unknown, Subject: name})
	}
	s.Apply(prompt("Fix this:\n" + strings.Repeat("a line that someone pasted, over and over again\n", 200_000) + "\nAnd add a test."))
	if size := len(marshal(t, s)); size > 128<<10 {
		t.Errorf("the state takes %d bytes", size)
	}
	if goal := distill(s)[0].Text; !strings.Contains(goal, "Fix this") || !strings.Contains(goal, "And add a test.") {
		t.Errorf("the goal lacks an end of the paste: %q", goal)
	}
}

func TestDamagedCacheIsRefused(t *testing.T) {
	data := marshal(t, fold(1, 60))
	damaged := [][]byte{append(bytes.Clone(data), 0), append([]byte("x"), data[1:]...)}
	for size := 0; size < len(data); size += 7 {
		damaged = append(damaged, data[:size])
	}
	for size := range 300 { // One of these is an empty state, but for its version.
		damaged = append(damaged, make([]byte, size))
	}
	for _, data := range damaged {
		s := &session.State{Dir: "untouched"}
		if err := s.UnmarshalBinary(data); !errors.Is(err, session.ErrStale) || s.Dir != "untouched" {
			t.Fatalf("%d bytes: error %v, folder %q", len(data), err, s.Dir)
		}
	}
}

func FuzzUnmarshal(f *testing.F) {
	f.Add(marshal(f, fold(1, 12)))
	f.Add(marshal(f, fold(2, 40)))
	f.Fuzz(func(t *testing.T, data []byte) {
		s := &session.State{}
		if s.UnmarshalBinary(data) != nil {
			return
		}
		r := rand.New(rand.NewPCG(3, 0))
		for range 10 {
			s.Apply(randomEvent(r))
		}
		distill(reload(t, s))
	})
}

func FuzzApply(f *testing.F) {
	f.Add([]byte{2, 5, 10, 13, 2}, "git commit -m", "Never do:\n- a.\n1. b) **c** [d](e) 好。\n```")
	f.Add([]byte{3, 4, 6, 9, 10, 14}, "sh -c 'pytest | x'", "Option A: \xff\n> q\n<a>\n</a>\nok")
	f.Fuzz(func(t *testing.T, kinds []byte, subject, text string) {
		s := &session.State{}
		for i, kind := range kinds[:min(len(kinds), 20)] {
			s.Apply(session.Event{
				Kind: session.Kind(kind) % (session.Condensed + 1), Subject: subject, Text: text,
				Outcome: session.Outcome(i % 4), Turns: i%4 - 1,
			})
		}
		b, err := brief.Render(brief.Input{Title: "Checkpoint", Items: distill(reload(t, s))}, brief.Options{Budget: 200})
		if err != nil || b.Tokens > 200 || strings.Count(b.Text, "\n#") > len(checkpoint.Sections()) {
			t.Errorf("error %v, %d tokens:\n%s", err, b.Tokens, b.Text)
		}
	})
}

// BenchmarkStop is the part of a Stop hook that is spent here and in package brief.
func BenchmarkStop(b *testing.B) {
	data := marshal(b, fold(1, 2000))
	for b.Loop() {
		s, r := &session.State{}, rand.New(rand.NewPCG(2, 0))
		if err := s.UnmarshalBinary(data); err != nil {
			b.Fatal(err)
		}
		for range 10 {
			s.Apply(randomEvent(r))
		}
		marshal(b, s)
		distill(s)
	}
}
