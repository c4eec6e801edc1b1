package policy_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/policy"
	"ckpt/internal/session"
	"ckpt/internal/testbed/expect"
)

func turn(prompt, closing string, work ...session.Event) []session.Event {
	return slices.Concat([]session.Event{{Kind: session.Prompt, Text: prompt}}, work,
		[]session.Event{{Kind: session.Prose, Text: closing}, {Kind: session.TurnEnd, Outcome: session.Succeeded}})
}

func edit(file string) session.Event {
	return session.Event{Kind: session.Edit, Subject: "/app/" + file}
}

func fold(events ...[]session.Event) (*session.State, []checkpoint.Item) {
	s := &session.State{}
	for _, e := range slices.Concat(events...) {
		s.Apply(e)
	}
	return s, brief.Distill(s, brief.Tree{Root: "/app"}, policy.DefaultLayers())
}

func TestStage(t *testing.T) {
	t.Parallel()
	commit := session.Event{Kind: session.Command, Subject: "git commit -am x", Text: "[main 1a2b3c4] x", Outcome: session.Succeeded}
	fails := session.Event{Kind: session.Command, Subject: "go test ./...", Text: "FAIL", Outcome: session.Failed}
	const ask, summary = "Rename the mailer package.", "The queue has its new name. So has the sender. All imports follow."
	for name, c := range map[string]struct {
		events []session.Event
		want   checkpoint.Stage
	}{
		"small":                {turn(ask, "Renamed it.", edit("a.go")), checkpoint.Answered},
		"large":                {turn(ask, "Renamed it.", edit("a.go"), edit("b.go"), edit("c.go")), checkpoint.Open},
		"committed":            {turn(ask, "Renamed it.", edit("a.go"), commit), checkpoint.Committed},
		"edited since":         {turn(ask, "Renamed it.", edit("a.go"), commit, edit("b.go")), checkpoint.Unfinished},
		"failing":              {turn(ask, "Renamed it.", edit("a.go"), fails, commit), checkpoint.Unfinished},
		"said to be left":      {turn(ask, "Two callers remain.", edit("a.go"), commit), checkpoint.Unfinished},
		"left, in Japanese":    {turn(ask, "次はテストを直します。", edit("a.go")), checkpoint.Unfinished},
		"an offer of more":     {turn(ask, "Renamed it. The tests still pass. Let me know what comes next.", edit("a.go")), checkpoint.Answered},
		"left beside an offer": {turn(ask, "Two callers remain. Let me know if I should go on.", edit("a.go")), checkpoint.Unfinished},
		"a name":               {turn(ask, "It sets X-RateLimit-Remaining and calls `next()`.", edit("a.go"), commit), checkpoint.Committed},
		"a name, in Japanese":  {turn(ask, "a.goの残りを直します。", edit("a.go"), commit), checkpoint.Unfinished},
		"still as before":      {turn(ask, "Renamed it. Old imports still resolve.", edit("a.go"), commit), checkpoint.Committed},
		"still lacking":        {turn(ask, "Renamed it. The docs still need it.", edit("a.go"), commit), checkpoint.Unfinished},
		"a hint in passing":    {turn(ask, "Renamed it. Mail is sent later. "+summary, edit("a.go"), commit), checkpoint.Committed},
		"a hint in a heading":  {turn(ask, "Renamed it.\n\nRemaining:\n- The docs\n\n"+summary, edit("a.go"), commit), checkpoint.Unfinished},
		"a step in passing":    {turn(ask, "Renamed it. The docs are not yet changed. "+summary, edit("a.go"), commit), checkpoint.Unfinished},
		"left, then committed": {slices.Concat(turn(ask, "Two callers remain.", edit("a.go")), turn("commit", "Committed.", commit)), checkpoint.Unfinished},
		"left, then done":      {slices.Concat(turn(ask, "Two callers remain.", edit("a.go")), turn("go on", "Done.", edit("b.go"), commit)), checkpoint.Committed},
		"a lapsed failure":     {turn(ask, "Renamed it.", fails, edit("a.go"), commit), checkpoint.Committed},
		"only questions":       {slices.Repeat(turn("What does the release target of the Makefile do?", "It tags."), 3), checkpoint.Answered},
		"cut off":              {turn(ask, "", edit("a.go"))[:2], checkpoint.Unfinished},
	} {
		if got := policy.StageOf(fold(c.events)); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestTitleIsTheRequestAndStays(t *testing.T) {
	t.Parallel()
	first := turn("Hi. Never commit to main. Add rate limiting to the public API.", "Added it.", edit("a.go"))
	_, items := fold(first)
	title := policy.Title(items, 0)
	expect.Equal(t, title, "Add rate limiting to the public API")
	_, items = fold(first, turn("Now make the window size configurable per customer.", "Done."))
	expect.Equal(t, policy.Title(items, policy.TitleKey(title)), title)
	expect.Equal(t, policy.Title(items, 0), "Now make the window size configurable per customer")
}

func TestContinues(t *testing.T) {
	t.Parallel()
	_, background := fold(turn("Add rate limiting to the public API. Don't touch billing/ for this task.", "Next I will return a Retry-After header.", edit("api/limiter.go"),
		session.Event{Kind: session.Command, Subject: "go test ./api", Text: "--- FAIL: TestBurstWindow (0.00s)\nFAIL", Outcome: session.Failed}))
	for prompt, want := range map[string]bool{
		"continue": true,
		"Pick up where we left off yesterday, please.":                        true,
		"Mach bitte weiter, wo wir aufgehört haben.":                          true,
		"My laptop crashed, sorry. Carry on with what you were doing before.": true,
		"Let's finish what we started yesterday.":                             true,
		"Where did we get to?":                                                true,
		"Run the tests again and commit if they pass.":                        true,
		"昨日の続きをやって":                                                           true,
		"Why is TestBurstWindow failing?":                                     true,
		"Why is TestCollation failing?":                                       false,
		"Make the importer continue after errors.":                            false,
		"We were moving the catalogue tables to Postgres. Please continue.":   false,
		"Add the Retry-After header now.":                                     true,
		"Continue the Postgres migration of the catalogue tables.":            false,
		"The upload should continue after a timeout on the mobile app.":       false,
		"Fix the billing job, which crashes on leap days.":                    false,
	} {
		s, _ := fold([]session.Event{{Kind: session.Inherited, Items: background}}, turn(prompt, "Done.", edit("other/file.go")))
		if got, _ := policy.Continues(s, policy.Background{}); got != want {
			t.Errorf("%q: %v", prompt, got)
		}
	}
}

// Whatever the work, a start is offered some of it, never old work while there is newer, and a list only of unfinished work.
func TestChooseProperties(t *testing.T) {
	t.Parallel()
	random, now, restore := rand.New(rand.NewPCG(1, 7)), time.Unix(1<<30, 0), policy.DefaultRestore()
	stages := []checkpoint.Stage{"", checkpoint.Open, checkpoint.Unfinished, checkpoint.Answered, checkpoint.Committed}
	for range 2000 {
		work, at := make([]policy.Piece, 1+random.IntN(8)), now
		for i := range work {
			at = at.Add(-time.Duration(random.IntN(1<<random.IntN(14))) * time.Minute)
			work[i] = policy.Piece{
				Meta:  checkpoint.Meta{ID: fmt.Sprint(i), Created: at, Work: checkpoint.Work{Stage: stages[random.IntN(len(stages))]}},
				Began: at.Add(-time.Duration(random.IntN(120)) * time.Minute), Running: random.IntN(6) == 0,
			}
		}
		meant := restore.Choose(work, now)
		left := slices.ContainsFunc(work, func(p policy.Piece) bool {
			return p.Work.Stage == checkpoint.Unfinished && !restore.Expired(p.Meta, now)
		})
		for _, p := range meant {
			if (left || len(meant) > 1) && p.Work.Finished() || restore.Expired(p.Meta, now) && p.ID != "0" {
				t.Fatalf("of %+v, chose %+v", work, meant)
			}
		}
		if len(meant) == 0 || len(meant) > 4 {
			t.Fatalf("of %+v, chose %d", work, len(meant))
		}
	}
}
