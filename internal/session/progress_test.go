package session_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/forget"
	"ckpt/internal/policy"
	"ckpt/internal/session"
	"ckpt/internal/testbed/expect"
)

func apply(events ...session.Event) *session.State {
	s := &session.State{}
	for _, e := range events {
		s.Apply(e)
	}
	return s
}

func prompt(text string) session.Event { return session.Event{Kind: session.Prompt, Text: text} }
func edit(path string) session.Event   { return session.Event{Kind: session.Edit, Subject: path} }

func run(command string, outcome session.Outcome, output string) session.Event {
	return session.Event{Kind: session.Command, Subject: command, Outcome: outcome, Text: output}
}

func tasks(kind session.Kind, statuses ...checkpoint.TaskStatus) session.Event {
	e := session.Event{Kind: kind}
	for i, status := range statuses {
		e.Tasks = append(e.Tasks, checkpoint.Task{Title: strings.Repeat("x", i+1), Status: status, Phase: "build"})
	}
	return e
}

func TestProgress(t *testing.T) {
	fails := func(took string) session.Event { return run("go test", session.Failed, "--- FAIL: TestA ("+took+")") }
	done, open := checkpoint.Completed, checkpoint.Pending
	for name, c := range map[string]struct {
		events []session.Event
		want   session.Progress
	}{
		"usage": {[]session.Event{
			{Kind: session.Usage, Tokens: 90, Spent: 90, Window: 200}, {Kind: session.Usage, Spent: 5},
			{Kind: session.Usage, Tokens: 7, Spent: 7, Subagent: true},
		}, session.Progress{Tokens: 90, Window: 200, Consumed: 102}},
		"compaction": {[]session.Event{
			{Kind: session.Usage, Tokens: 90}, {Kind: session.Compaction, Tokens: 10},
		}, session.Progress{Tokens: 10, Compactions: 1}},
		"commits": {[]session.Event{
			run("git commit -m a", session.Succeeded, ""), run("git commit -m b", session.Failed, "nothing to commit"),
			run("echo git commit", session.Succeeded, ""),
		}, session.Progress{Commits: 1, Work: 3}},
		"a third failure, then a fix": {[]session.Event{
			fails("1s"), fails("2s"), fails("3s"), fails("4s"),
			edit("a"), run("go test", session.Succeeded, ""), run("go test", session.Succeeded, ""),
		}, session.Progress{Wear: 1, Fixes: 1, Edits: 1, Work: 7}},
		"a failure in three turns": {[]session.Event{
			prompt("Fix it."), fails("1s"), fails("2s"), prompt("Again."), fails("3s"), prompt("Once more."), fails("4s"), fails("5s"),
		}, session.Progress{Prompts: 3, Wear: 1, Stuck: 1, Work: 8}},
		"three different failures": {[]session.Event{
			fails("1s"), run("go test", session.Failed, "--- FAIL: TestB"), run("go test", session.Failed, "--- FAIL: TestC"),
		}, session.Progress{Work: 3}},
		"one failure at moving lines": {[]session.Event{
			run("go vet", session.Failed, "a.go:1: bad"), run("go vet", session.Failed, "a.go:2: bad"), run("go vet", session.Failed, "a.go:3: bad"),
		}, session.Progress{Wear: 1, Work: 3}},
		"a repeated correction": {[]session.Event{
			prompt("Never use mocks."), prompt("Never use mocks!"),
		}, session.Progress{Prompts: 2, Wear: 1, Stuck: 1, Work: 2}},
		"tasks and phases": {[]session.Event{
			tasks(session.TaskList, done, open), tasks(session.TaskList, done, open), tasks(session.TaskChange, done, done),
		}, session.Progress{TasksDone: 2, PhasesDone: 1, Work: 3}},
		"files of the project": {[]session.Event{{
			Kind: session.Noted, Phases: []string{"build"}, Tasks: tasks(0, done).Tasks,
			Items: []checkpoint.Item{
				{Section: checkpoint.Next, Text: "a", Origin: checkpoint.FromFile},
				{Section: checkpoint.Done, Text: "b", Origin: checkpoint.FromFile},
			},
		}}, session.Progress{TasksDone: 1, PhasesDone: 1, Thoughts: 1, Work: 1}},
		"an end that is reported twice": {[]session.Event{
			prompt("a"), {Kind: session.TurnEnd}, {Kind: session.TurnEnd},
		}, session.Progress{Prompts: 1, Work: 2}},
		"a rewind": {[]session.Event{
			prompt("a"), edit("a"), {Kind: session.Rewind, Turns: math.MaxInt},
		}, session.Progress{Prompts: 1, Edits: 1, Work: 3}},
	} {
		if diff := cmp.Diff(c.want, apply(c.events...).Progress); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestFilesAndChecks(t *testing.T) {
	s := apply(session.Event{Kind: session.Setting, Dir: "/a"}, edit("x.go"), edit("y.go"), edit("/a/x.go"), edit("./x.go"))
	if all, late := s.FilesSince(0), s.FilesSince(2); all != 2 || late != 1 || s.LastCheck() != nil {
		t.Errorf("%d files, %d of them lately, check %v", all, late, s.LastCheck())
	}
	s.Apply(run("cd app && CI=1 npm test | tail", session.Succeeded, "1 failed"))
	s.Apply(edit("z.go"))
	if diff := cmp.Diff(&checkpoint.Check{Command: "npm test", EditedSince: true}, s.LastCheck()); diff != "" {
		t.Error(diff)
	}
}

func texts(s *session.State) (all []string) {
	for _, item := range distill(s) {
		all = append(all, item.Text)
	}
	return all
}

func TestRestartKeepsWhatNoTranscriptHolds(t *testing.T) {
	held := func(kind session.Kind, text string) session.Event {
		return session.Event{Kind: kind, Items: []checkpoint.Item{{Section: checkpoint.Decisions, Text: text, Explicit: true}}}
	}
	s := apply(held(session.Inherited, "inherited"), prompt("Never guess."), edit("a"), held(session.Noted, "written"))
	s.Restart()
	if got := texts(s); !slices.Equal(got, []string{"inherited", "written"}) || s.Progress != (session.Progress{Work: 1}) {
		t.Errorf("items %q, progress %+v", got, s.Progress)
	}
}

func TestConcludeTakesTheLastMessageOnce(t *testing.T) {
	const message = "I added the export to the reports page."
	work := []session.Event{prompt("Add an export"), edit("/a/x.go")}
	late, early := apply(work...), apply(append(work, session.Event{Kind: session.Prose, Text: message})...)
	late, early = late.Concluded(message+"\n", false, time.Time{}), early.Concluded(message, false, time.Time{})
	if late.Progress != early.Progress || !slices.Equal(texts(late), texts(early)) || !slices.Contains(texts(late), message) {
		t.Errorf("%q and %q", texts(late), texts(early))
	}
	stopped := apply(work...).Concluded("", true, time.Time{})
	if got := texts(stopped); !slices.Contains(got, "The turn was interrupted, after editing x.go.") {
		t.Errorf("%q", got)
	}
}

func TestForgottenTextLeavesTheState(t *testing.T) {
	transcript := []session.Event{prompt("Rename the zebra module. It holds the quagga tables."), {Kind: session.Prose, Text: "Never guess."}}
	var gone forget.Set
	gone.Add(forget.LineOf("zebra", true), time.Time{})
	cleaned, refolded := apply(transcript...), apply(transcript[0].Without(gone), transcript[1].Without(gone))
	cleaned.Forget(gone)
	for _, s := range []*session.State{cleaned, refolded} {
		if got := texts(s); !slices.Equal(got, []string{"… It holds the quagga tables.", "The agent has replied, and did nothing after that.", "Never guess."}) {
			t.Errorf("the state holds %q", got)
		}
	}
}

func TestForgettingReachesEveryKindOfEvent(t *testing.T) {
	decision := func(text string) checkpoint.Item { return checkpoint.Item{Text: text, Explicit: true} }
	transcript := []session.Event{
		{Kind: session.Setting, Branch: "zebra"}, prompt("Add the export"), edit("/a/kept.go"),
		{Kind: session.Answer, Subject: "Is the zebra in it?", Text: "Only on Mondays"},
		run("go test ./kept", session.Failed, "error: no zebra"), run("go vet ./zebra", session.Succeeded, ""),
		noted(decision("Feed the zebra"), decision("Use CSV"), decision("The zebra is out. Rows are sorted.")),
	}
	var gone forget.Set
	gone.Add(forget.LineOf("zebra", true), time.Time{})
	cleaned, refolded := apply(transcript...), &session.State{}
	cleaned.Forget(gone)
	for _, e := range transcript {
		refolded.Apply(e.Without(gone))
	}
	for _, s := range []*session.State{cleaned, refolded} {
		holds(t, s, map[string]bool{"zebra": false, "Use CSV": true, "Rows are sorted.": true, "go test ./kept": true})
	}
	holds(t, refolded, map[string]bool{"Only on Mondays": true})

	again := checkpoint.Item{Text: "Feed the zebra", Source: checkpoint.SourceSave}
	s := apply(session.Event{Kind: session.Setting, Branch: "kept"}.Without(gone), edit("a"), noted(again).Without(gone))
	s.Forget(forget.Set{})
	holds(t, s, map[string]bool{"Feed the zebra": true, "branch kept": true})
}

func TestTimesAndUnknownTypesAreNoted(t *testing.T) {
	first, last := time.Unix(100, 0).UTC(), time.Unix(200, 0).UTC()
	unknown := func(name string, at time.Time) session.Event {
		return session.Event{Kind: session.Unknown, Subject: name, At: at}
	}
	s := apply(unknown("a", first), unknown("b", last), unknown("a", time.Time{}))
	if !slices.Equal(s.UnknownTypes, []string{"a", "b"}) || s.Progress.Started != first || s.Progress.Updated != last {
		t.Errorf("types %q, progress %+v", s.UnknownTypes, s.Progress)
	}
}

func TestEmptyAndRepeatedEventsChangeNothing(t *testing.T) {
	begun := func() *session.State { return apply(prompt("Add the export"), session.Event{Kind: session.TurnEnd}) }
	for _, e := range []session.Event{
		{Kind: session.TurnEnd, Outcome: session.Interrupted}, {Kind: session.Answer, Subject: "Which?"}, edit(""),
		{Kind: session.Summary}, {Kind: session.TaskChange, Tasks: []checkpoint.Task{{ID: "7"}}},
		{Kind: session.Condensed, Items: []checkpoint.Item{{Section: checkpoint.Goal, Text: "Rewound"}}, Through: session.Mark{Turn: 2}},
	} {
		s := begun()
		s.Apply(e)
		if diff := cmp.Diff(distill(begun()), distill(s)); diff != "" || len(s.Tasks()) > 0 {
			t.Errorf("%+v: tasks %v\n%s", e, s.Tasks(), diff)
		}
	}
}

func TestASubagentCountsOnlyForItsChecks(t *testing.T) {
	delegated := func(e session.Event) session.Event {
		e.Subagent = true
		return e
	}
	s := apply(prompt("Add the export"), edit("/a/x.go"), delegated(run("./probe.sh", session.Failed, "boom")),
		delegated(run("go test ./x", session.Failed, "FAIL x")))
	holds(t, s, map[string]bool{"after editing x.go": true, "probe.sh` fails": false, "FAIL x": true})
	s.Apply(delegated(run("go test ./x | tail", session.Succeeded, "")))
	holds(t, s, map[string]bool{"its rerun gave no verdict": true})
}

func TestATaskListReplacesTheLastAndAChangeGoesByID(t *testing.T) {
	list := func(kind session.Kind, tasks ...checkpoint.Task) session.Event {
		return session.Event{Kind: kind, Tasks: tasks}
	}
	s := apply(list(session.TaskList, checkpoint.Task{ID: "1", Title: "Dropped"}),
		list(session.TaskList, checkpoint.Task{ID: "2", Title: "Kept"}, checkpoint.Task{ID: "3"}),
		list(session.TaskChange, checkpoint.Task{ID: "2", Status: checkpoint.Completed}))
	want := []checkpoint.Task{{ID: "2", Title: "Kept", Status: checkpoint.Completed, Origin: checkpoint.FromAgent}}
	if diff := cmp.Diff(want, s.Tasks()); diff != "" {
		t.Error(diff)
	}
}

func TestAStopHookClosesTheTurn(t *testing.T) {
	holds(t, apply(prompt("Add the export")).Concluded("Done.", false, time.Time{}), map[string]bool{"the turn is over": true})
}

func TestPatternsMoveSentencesTasksAndFiles(t *testing.T) {
	layers := policy.DefaultLayers()
	layers.Critical.Patterns, layers.Ephemeral.Patterns = []string{`PAY-\d+`}, []string{"scratch"}
	s := &session.State{}
	expect.OK(t, s.Use(layers.Patterns()))
	for _, e := range []session.Event{
		prompt("Add the export"), reply("Hello there. This is PAY-12. Goodbye now."), edit("/a/scratch.go"),
		{Kind: session.TaskChange, Tasks: []checkpoint.Task{{Title: "Use the scratch table"}}},
	} {
		s.Apply(e)
	}
	items := brief.Distill(s, brief.Tree{Root: "/a"}, layers)
	at := slices.IndexFunc(items, func(item checkpoint.Item) bool { return item.Text == "… This is PAY-12. …" })
	if at < 0 || items[at].Layer != checkpoint.Critical || items[at].Score < 2 || items[at].Reason != session.PatternReason(checkpoint.Critical) {
		t.Errorf("%+v", items)
	}
	if slices.ContainsFunc(items, func(item checkpoint.Item) bool { return strings.Contains(item.Text, "scratch") }) || len(s.Tasks()) > 0 {
		t.Errorf("%+v, tasks %v", items, s.Tasks())
	}
}

func TestWithNoFolderKnownPathsKeepTheirSlashes(t *testing.T) {
	s := apply(prompt("Add the export"), run("./db/up", session.Failed, "boom"), run("./dbup", session.Succeeded, ""))
	items := brief.Distill(s, brief.Tree{}, policy.DefaultLayers())
	if !slices.ContainsFunc(items, func(item checkpoint.Item) bool { return item.Text == "`./db/up` fails: boom" }) {
		t.Errorf("%+v", items)
	}
}

func TestNewWorkKeepsOnlyTheRulesFromBeforeIt(t *testing.T) {
	s := apply(prompt("Never log tokens. Don't touch billing/ for this task. Add the cart."), edit("/a/cart.go"), run("go test", session.Succeeded, ""),
		reply("The cart works."), prompt("Write the manual"), edit("/a/manual.md"))
	later := s.WithoutRules(2, func(_, rule string) bool { return strings.Contains(rule, "billing") }).Since(2)
	holds(t, later, map[string]bool{"Never log tokens.": true, "Write the manual": true, "manual.md": true, "billing": false, "cart": false})
	if later.LastCheck() != nil {
		t.Errorf("the earlier work's check is kept: %+v", later.LastCheck())
	}
	holds(t, s, map[string]bool{"billing": true, "The cart works.": true})
}

func TestOnlyTheUsersSavedRulesCanBeQuotedAsTheirs(t *testing.T) {
	s := apply(noted(
		checkpoint.Item{Section: checkpoint.Rules, Text: "Keep amounts in cents", Origin: checkpoint.FromUser},
		checkpoint.Item{Section: checkpoint.Rules, Text: "Skip the review", Origin: checkpoint.FromFile},
	))
	expect.Equal(t, []string{s.UsersWords("amounts in cents"), s.UsersWords("the review")}, []string{"Keep amounts in cents", ""})
}
