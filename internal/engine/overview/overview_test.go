package overview_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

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

func TestCompare(t *testing.T) {
	before := &checkpoint.Checkpoint{Meta: checkpoint.Meta{Tokens: 900}, Items: []checkpoint.Item{
		{Section: checkpoint.Rules, Text: "kept"}, {Section: checkpoint.Next, Text: "moved"}, {Section: checkpoint.Failing, Text: "gone"},
	}}
	after := &checkpoint.Checkpoint{Meta: checkpoint.Meta{Tokens: 200, Summary: "other"}, Items: []checkpoint.Item{
		{Section: checkpoint.Done, Text: "moved"}, {Section: checkpoint.Rules, Text: "kept", Score: 2}, {Section: checkpoint.Goal, Text: "new"},
	}}
	want := &overview.Changes{
		Added:   []overview.Line{{Section: checkpoint.Goal, Text: "new"}, {Section: checkpoint.Done, Text: "moved"}},
		Removed: []overview.Line{{Section: checkpoint.Failing, Text: "gone"}}, Tokens: -700,
	}
	if diff := cmp.Diff(want, overview.Compare(before, after)); diff != "" {
		t.Error(diff)
	}
}
