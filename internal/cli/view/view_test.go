package view

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/overview"
	"ckpt/internal/session"
	"ckpt/internal/sys/printable"
)

var morning = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

func terminal(width int, color bool) Terminal {
	return Terminal{Width: width, Color: color, Now: morning}
}

func TestAmount(t *testing.T) {
	for tokens, want := range map[int]string{
		0: "0", 999: "999", 1000: "1k", 1540: "1.5k", 9990: "10k", 10_499: "10k", 200_000: "200k", 999_499: "999k", 999_500: "1M", 1_250_000: "1.25M", 10_000_000: "10M",
	} {
		if got := amount(tokens); got != want {
			t.Errorf("%d: got %s, want %s", tokens, got, want)
		}
	}
}

func TestChartShowsGrowthACompactionAndAPause(t *testing.T) {
	saved := checkpoint.Meta{ID: "cp-1", Trigger: checkpoint.TriggerCompact, Created: morning.Add(20 * time.Minute), Tokens: 120_000, Summary: "Add paging."}
	timeline := overview.NewTimeline(overview.Session{ID: "s", Agent: "claude", Place: checkpoint.Place{Route: "default"}, CompactsAt: 130_000}, []checkpoint.Meta{saved})
	for minute := range 21 {
		timeline.Apply(session.Event{Kind: session.Usage, At: morning.Add(time.Duration(minute) * time.Minute), Tokens: 20_000 + 5000*minute})
	}
	timeline.Apply(session.Event{Kind: session.Compaction, At: morning.Add(22 * time.Minute), Tokens: 10_000})
	timeline.Apply(session.Event{Kind: session.Usage, At: morning.Add(24 * time.Hour), Tokens: 40_000})
	timeline.Apply(session.Event{Kind: session.Usage, At: morning.Add(24*time.Hour + 15*time.Minute), Tokens: 80_000})
	want := `
claude s · Mar 2 09:00 · 24 h 15 min
1 checkpoint · 1 compaction · peak 120k
compacts at 130k

                               ▼
 160k ┤
      │
      │╌ 130k ╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌
 120k ┤                    ▂▅██
      │                ▁▄▇▇████
      │              ▃▆████████
  80k ┤           ▂▅███████████                  █
      │       ▁▄▄▇█████████████                  █
      │     ▃▆█████████████████                  █
  40k ┤  ▂▅████████████████████  █████████████████
      │▄▇██████████████████████  █████████████████
      │████████████████████████▆▆█████████████████
    0 └──────────────────────●─┄┄┄────────────────
       09:00                     Mar 3 09:00
       ● checkpoint · ▼ compaction
       ╌ compacts here · ┄ pause, shortened

● Mar  2 09:20   120k  compact   cp-1  Add paging.
▼ Mar  2 09:22  Compacted from 120k to 10k
`
	if got := terminal(50, false).Timeline(timeline); "\n"+got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestTableAlignsWideText(t *testing.T) {
	got := terminal(12, false).Table([][]string{{"ID", "TASK"}, {"發票", "one\ntwo three"}})
	if want := "ID    TASK\n發票  one t…\n"; got != want {
		t.Errorf("got:\n%s", got)
	}
}

// awkward returns text of wide and combining characters, line breaks and control sequences.
func awkward(r *rand.Rand) string {
	pieces := []string{"word ", "發票", "👩‍💻", "e\u0301", "\n", "\t", "\r", "\x1b[2J", "\x1b]0;title\a", "\x1b]", "\u009b31m", "\u202e", "\xff", "<i>", `"`}
	var text strings.Builder
	for range r.IntN(30) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func randomTimeline(r *rand.Rand) *overview.Timeline {
	of := overview.Session{ID: awkward(r), Agent: awkward(r), AgentID: awkward(r), Place: checkpoint.Place{Tree: awkward(r), Route: awkward(r)}, CompactsAt: r.IntN(3) * 90_000}
	timeline, at, most := overview.NewTimeline(of, nil), morning, 1<<r.IntN(24)
	for i := range r.IntN(1 << r.IntN(8)) {
		at = at.Add([]time.Duration{0, time.Millisecond, time.Second, time.Minute, 9 * time.Hour}[r.IntN(1+most%5)])
		switch tokens := r.IntN(most); r.IntN(6) {
		case 0:
			timeline.Apply(session.Event{Kind: session.Compaction, At: at})
		case 1:
			timeline.Checkpoints = append(timeline.Checkpoints, checkpoint.Meta{
				ID: fmt.Sprint("cp-", i), Trigger: checkpoint.Trigger(awkward(r)), Created: at, Tokens: tokens, Summary: awkward(r), PulledFrom: awkward(r),
			})
		default:
			timeline.Apply(session.Event{Kind: session.Usage, At: at, Tokens: tokens})
		}
	}
	return timeline
}

func TestAnyViewFitsAndHoldsNoStoredControls(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		timeline, width := randomTimeline(r), 1+r.IntN(130)
		live := overview.Live{Session: timeline.Session, Model: awkward(r), Tokens: timeline.Peak(), Unsaved: seed%2 == 0, Next: overview.Next{Tokens: 5, At: morning}}
		for _, saved := range timeline.Checkpoints {
			live.Latest = &saved
		}
		status := overview.Status{Sessions: []overview.Live{live}, Watcher: overview.Watcher{Running: true, Stalled: seed%3 == 0}}
		rows := [][]string{{"A", "B"}, {awkward(r), awkward(r)}}
		draw := func(t Terminal) string {
			return t.Status(status) + t.Timeline(timeline) + t.StatusLine(live) + t.Table(rows)
		}
		plain := draw(terminal(width, false))
		if printable.Text(plain) != plain {
			t.Fatalf("seed %d: %q", seed, plain)
		}
		if coloured := printable.Text(draw(terminal(width, true))); strings.Join(strings.Fields(coloured), " ") != strings.Join(strings.Fields(plain), " ") {
			t.Fatalf("seed %d: colour changes the text:\n%s\n%s", seed, coloured, plain)
		}
		for line := range strings.SplitSeq(plain, "\n") {
			if columns().StringWidth(line) > width {
				t.Fatalf("seed %d: wider than %d: %q", seed, width, line)
			}
		}
	}
}

func TestAnyReportEscapesItsTextAndDrawsRealNumbers(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 1))
		history := overview.SessionHistory{Timeline: randomTimeline(r)}
		for _, saved := range history.Checkpoints {
			lines := []brief.Bullet{{Section: checkpoint.Section(awkward(r)), Text: awkward(r)}}
			history.Entries = append([]overview.Entry{{
				Meta: saved, Brief: "## " + awkward(r) + "\n- " + awkward(r), Code: &checkpoint.Code{Branch: awkward(r)}, Changes: overview.Changes{Added: lines, Removed: lines},
			}}, history.Entries...)
		}
		if len(history.Entries) == 0 {
			continue
		}
		page, err := Report(overview.Report{
			Tree: awkward(r), Created: morning, Sessions: []overview.SessionHistory{history},
			Work:       []overview.Work{{Meta: checkpoint.Meta{Work: checkpoint.Work{ID: awkward(r), Title: awkward(r), Branch: awkward(r)}}, Agents: []string{awkward(r)}}},
			Statements: []overview.Statement{{Text: awkward(r), Origin: checkpoint.Origin(awkward(r))}},
		})
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range []string{"<i>", "\x1b", "\u202e", "NaN", "Inf%", `x="-0`, "ZgotmplZ"} {
			if strings.Contains(string(page), part) {
				t.Fatalf("seed %d: the page holds %q", seed, part)
			}
		}
	}
}

func TestSplitBriefKeepsTheOrderOfAnyLayout(t *testing.T) {
	got := fmt.Sprint(splitBrief("# Checkpoint cp-1 (x)\nNotice\n## Goal\n- one\nbetween\n- two\n\n## Next\n- three\nLeft out: 2 more\n",
		[]brief.Bullet{{Section: checkpoint.Next, Text: "three", Inherited: true}}))
	if want := "[{ [] [Notice]} {Goal [{  one false}] [between]} { [{  two false}] []} {Next [{next  three true}] [Left out: 2 more]}]"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestACommandIsNoTitleWhileThereIsAnother(t *testing.T) {
	entry := func(session, summary string) overview.Entry {
		return overview.Entry{Meta: checkpoint.Meta{Session: session, Summary: summary}}
	}
	x := newIndex(overview.Report{Sessions: []overview.SessionHistory{{Entries: []overview.Entry{
		entry("a", "/review"), entry("a", "Add paging"), entry("a", "/init"), entry("b", "/init"),
	}}}})
	if a, b := x.title("a"), x.title("b"); a != "Add paging" || b != "Ran the command /init" {
		t.Errorf("got %q and %q", a, b)
	}
}
