package overview_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/overview"
	"ckpt/internal/session"
)

func TestTimelineTakesOnlyTheSessionsOwnSizesInOrder(t *testing.T) {
	at := func(minute int) time.Time { return time.Date(2026, 3, 1, 9, minute, 0, 0, time.UTC) }
	timeline := overview.NewTimeline(overview.Session{}, nil)
	for _, event := range []session.Event{
		{Kind: session.Usage, Tokens: 1},
		{Kind: session.Usage, At: at(5), Tokens: 100},
		{Kind: session.Usage, At: at(6), Tokens: 999, Subagent: true},
		{Kind: session.Usage, At: at(7), Spent: 50},
		{Kind: session.Usage, At: at(2), Tokens: 200},
		{Kind: session.Compaction, At: at(8)},
		{Kind: session.Usage, At: at(9), Tokens: 30},
		{Kind: session.Usage, Tokens: 40},
	} {
		timeline.Apply(event)
	}
	if diff := cmp.Diff([]overview.Point{{At: at(5), Tokens: 100}, {At: at(5), Tokens: 200}, {At: at(9), Tokens: 30}, {At: at(9), Tokens: 40}}, timeline.Points); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]overview.Compaction{{At: at(8), Before: 200, After: 30}}, timeline.Compactions); diff != "" {
		t.Error(diff)
	}
}

func TestCheckpointsCountTheCompactionsBetweenThem(t *testing.T) {
	first, second := time.Unix(100, 0), time.Unix(200, 0)
	timeline := overview.NewTimeline(overview.Session{}, []checkpoint.Meta{{Created: second, Tokens: 30, Compactions: 2}, {Created: first, Tokens: 90}})
	timeline.UseCheckpoints()
	if diff := cmp.Diff([]overview.Compaction{{At: second, Before: 90}, {At: second, After: 30}}, timeline.Compactions); diff != "" {
		t.Error(diff)
	}
}

func TestCompareGivesWhatDiffersBetweenTwoBriefs(t *testing.T) {
	kept, step, result := brief.Bullet{Section: checkpoint.Rules, Text: "a"}, brief.Bullet{Section: checkpoint.Next, Text: "b"}, brief.Bullet{Section: checkpoint.Done, Text: "b"}
	before := overview.Entry{Meta: checkpoint.Meta{Tokens: 900}, Lines: []brief.Bullet{kept, step}}
	after := overview.Entry{Meta: checkpoint.Meta{Tokens: 200, Summary: "other"}, Lines: []brief.Bullet{kept, result}}
	want := []overview.Changes{{Added: before.Lines, First: true}, {Added: []brief.Bullet{result}, Removed: []brief.Bullet{step}, Tokens: -700}}
	if diff := cmp.Diff(want, []overview.Changes{overview.Compare(nil, before), overview.Compare(&before, after)}); diff != "" {
		t.Error(diff)
	}
}

func TestStatementsKeepTheirFirstAppearance(t *testing.T) {
	at := func(second int64) time.Time { return time.Unix(second, 0) }
	saved := func(second int64, work string) checkpoint.Meta {
		return checkpoint.Meta{Created: at(second), Session: "s-" + work, Work: checkpoint.Work{ID: work}}
	}
	rule := func(text string) checkpoint.Item { return checkpoint.Item{Section: checkpoint.Rules, Text: text} }
	choice := checkpoint.Item{Section: checkpoint.Decisions, Text: "Use a queue"}
	loose := checkpoint.Item{Section: checkpoint.Decisions, Text: "looked at logs", Origin: checkpoint.FromFile}
	var s overview.Statements
	s.Add(saved(10, "a"), []checkpoint.Item{rule("No mocks."), loose, {Section: checkpoint.Rules, Text: "Old", Inherited: true}})
	s.Add(saved(20, "a"), []checkpoint.Item{rule("no mocks"), choice, rule("Use pnpm"), rule("No Friday deploys")})
	s.Add(saved(30, "b"), []checkpoint.Item{rule("Ask first")})
	var got []string
	for _, statement := range s.List([]checkpoint.Note{
		{Text: "Ask first", Critical: true, Origin: checkpoint.FromUser, Created: at(5)},
		{Text: "Use pnpm", Force: checkpoint.Stands, Session: "s-a", Created: at(19)},
		{Text: "No Friday deploys", Force: checkpoint.Lifted, Created: at(25), ForceAt: at(40)},
	}) {
		line := fmt.Sprintf("%s %d", statement.Text, statement.First.Created.Unix())
		if statement.Earlier {
			line += " or before"
		}
		if !statement.Last.IsZero() {
			line += fmt.Sprint(" to ", statement.Last.Unix())
		}
		got = append(got, line)
	}
	want := []string{"Use pnpm 20", "No mocks. 10", "Ask first 5", "Use a queue 20", "No Friday deploys 20 to 40", "Old 10 or before to 10"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
