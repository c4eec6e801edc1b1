package brief_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ckpt/internal/brief"
	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
)

// nonce returns a made-up word that is different for each number.
func nonce(i int) string {
	return "z" + strings.Map(func(r rune) rune { return r - '0' + 'k' }, fmt.Sprintf("%04d", i))
}

// work plays ordinary turns, each on a subject of its own.
func work(s *session.State, from, turns int) {
	for i := from; i < from+turns; i++ {
		a, b, c := nonce(3*i), nonce(3*i+1), nonce(3*i+2)
		for _, e := range []session.Event{
			{Kind: session.Prompt, Text: "Add the " + a + " report for " + b},
			{Kind: session.Prose, Text: "Let me read the " + a + " module first."},
			{Kind: session.Edit, Subject: tree + "/" + a + ".go"},
			{Kind: session.Command, Subject: "go test ./...", Outcome: session.Succeeded},
			{Kind: session.Prose, Text: fmt.Sprintf("Added the `%s` report for %s. I chose %s over %[2]s because %[1]s needs it.", a, b, c)},
			{Kind: session.TurnEnd},
		} {
			s.Apply(e)
		}
	}
}

func inherit(from *session.State) *session.State {
	s := &session.State{}
	s.Apply(session.Event{Kind: session.Inherited, Items: distill(from), Tasks: from.Tasks()})
	return s
}

func itemWith(t *testing.T, items []checkpoint.Item, text string) checkpoint.Item {
	t.Helper()
	at := slices.IndexFunc(items, func(item checkpoint.Item) bool { return strings.Contains(item.Text, text) })
	if at < 0 {
		t.Fatalf("no %q in %+v", text, items)
	}
	return items[at]
}

func TestEarlyRulesSurviveALongSession(t *testing.T) {
	s := play(t, "user Never add a co-author line to a commit. Use pnpm, not npm. We decided to bill in euros. Set up the shop.")
	for round := range 4 {
		work(s, 50*round, 50)
		s.Apply(session.Event{Kind: session.Compaction})
		text := render(t, distill(s), 600).Text
		expect(t, text, true, "rules", "- Never add a co-author line to a commit.$")
		expect(t, text, true, "any", "Use pnpm, not npm.")
		expect(t, text, true, "any", "We decided to bill in euros.")
		expect(t, text, true, "goal", nonce(3*(50*round+49)))
	}
}

func TestEveryStatedDecisionAndRuleStaysInTheCheckpoint(t *testing.T) {
	const count = 300
	var want []string
	s := &session.State{}
	for i := range count {
		said := []string{fmt.Sprintf("We decided to use shard %d for the orders.", i), "Never touch the " + nonce(5000+i) + " table."}
		written := fmt.Sprintf("Use approach %d for the ledger", i)
		s.Apply(session.Event{Kind: session.Prompt, Text: strings.Join(said, " ")})
		s.Apply(eventOf(t, "note", "decisions => "+written))
		work(s, i, 1)
		want = append(append(want, said...), written)
	}
	for name, state := range map[string]*session.State{"own": s, "inherited": inherit(s)} {
		work(state, count, 2)
		items, inferred := distill(state), 0
		for _, item := range items {
			if data, _ := json.Marshal(item); !item.Explicit {
				inferred += len(data)
			}
			if item.Source == "" || item.Layer == "" || item.Reason == "" {
				t.Fatalf("%s: no explanation for %+v", name, item)
			}
		}
		lost := slices.DeleteFunc(slices.Clone(want), func(text string) bool {
			return slices.ContainsFunc(items, func(item checkpoint.Item) bool { return strings.Contains(item.Text, text) })
		})
		if len(lost) > 0 || inferred > 200<<10 {
			t.Errorf("%s: %d bytes inferred, and %d lines lost: %.3q", name, inferred, len(lost), lost)
		}
		expect(t, render(t, items, 600).Text, true, "goal", nonce(3*(count+1)))
	}
}

func TestInheritingAloneChangesNothing(t *testing.T) {
	s := play(t, "user Never log tokens. Add sign-in.\ntask Old task => pending\n"+
		"task Done task => completed\nrow Rotate keys => pending\nnote next => Add MFA")
	work(s, 0, 8)
	s.Apply(eventOf(t, "user", "Add sign-out"))
	s.Apply(eventOf(t, "fail", "go test ./... => FAIL TestOut"))
	want := render(t, distill(s), 6000).Text
	for range 20 {
		s = inherit(s)
	}
	if diff := cmp.Diff(want, render(t, distill(s), 6000).Text); diff != "" {
		t.Error(diff)
	}
}

func TestTwentyRoundsDoNotGrowTheBrief(t *testing.T) {
	for name, round := range map[string]func(*session.State, int){
		"new work":   func(s *session.State, i int) { work(s, 2*i, 2) },
		"same words": func(s *session.State, _ int) { s.Apply(eventOf(t, "user", "Never log tokens. Add sign-in.")) },
		"thin prompts": func(s *session.State, i int) {
			s.Apply(eventOf(t, "user", []string{"continue", "fix it", "still broken", "try again"}[i%4]))
		},
	} {
		s := play(t, "user Never log tokens. We decided to use passkeys. Add sign-in.\nedit auth.go\nagent Added the sign-in form.\nend")
		var early int
		for i := range 20 {
			s = inherit(s)
			if round(s, i); i == 8 {
				early = len(distill(s))
			}
		}
		text := render(t, distill(s), 4000).Text
		if late := len(distill(s)); late > early+2 || strings.Count(text, "- Never log tokens.\n") != 1 {
			t.Errorf("%s: from %d items to %d:\n%s", name, early, late, text)
		}
	}
}

func TestWhatIsWrittenOutranksWhatIsInferred(t *testing.T) {
	s := play(t, "note decisions => Keep the ledger append-only")
	work(s, 0, 40)
	text := render(t, distill(s), 84).Text
	expect(t, text, true, "decisions", "Keep the ledger append-only")
	expect(t, text, false, "any", "I chose")
}

func TestASavedGoalReplacesTheOneBefore(t *testing.T) {
	s := &session.State{}
	for _, goal := range []string{"Ship the beta", "Ship version one"} {
		s = inherit(s)
		s.Apply(written(checkpoint.Item{
			Section: checkpoint.Goal, Text: goal, Origin: checkpoint.FromUser, Source: checkpoint.SourceSave, Explicit: true,
		}))
	}
	if items := distill(s); len(items) != 1 || items[0].Text != "Ship version one" || items[0].Layer != checkpoint.Critical {
		t.Errorf("%+v", items)
	}
}

func TestPathsAreRelativeToTheTree(t *testing.T) {
	s := &session.State{}
	s.Apply(session.Event{Kind: session.Setting, Dir: "/link/to/shop"})
	for _, path := range []string{tree + "/a.go", "b.go", "/tmp/scratch.py", "/etc/hosts", tree + "-old/c.go"} {
		s.Apply(session.Event{Kind: session.Edit, Subject: path})
	}
	expect(t, render(t, distill(s), 600).Text, true, "files", "- /home/me/shop-old/c.go$- /etc/hosts$- b.go$- a.go$")
}

func TestTheNewestUnmarkedNoteOutranksWhatIsInferred(t *testing.T) {
	s := &session.State{}
	work(s, 0, 40)
	note := func(text string, newness float32) checkpoint.Item {
		return checkpoint.Item{
			Section: checkpoint.Decisions, Text: text, Origin: checkpoint.FromFile, Layer: checkpoint.Useful, Score: newness,
		}
	}
	s.Apply(written(note("An old musing on the ledger", 0), note("The queue seems to stall", 1)))
	text := render(t, distill(s), 200).Text
	expect(t, text, true, "decisions", "The queue seems to stall")
	expect(t, text, true, "goal", nonce(3*39))
	for text, want := range map[string]checkpoint.Layer{"An old musing": checkpoint.Useful, "The queue seems": checkpoint.Important} {
		if got := itemWith(t, distill(s), text).Layer; got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}

func TestALargerBudgetHoldsMoreOfTheConversation(t *testing.T) {
	s := &session.State{}
	work(s, 0, 600)
	items, before := distill(s), 0
	for _, budget := range []int{300, 600, 2000, brief.FullBudget} {
		b, err := brief.Render(input(items...), brief.Options{Budget: budget})
		quoted := strings.Count(b.Text, "\n- User: ") + strings.Count(b.Text, "\n- Agent: ")
		if err != nil || b.Tokens < budget*9/10 || quoted <= before {
			t.Errorf("budget %d: %d tokens, %d excerpts after %d, error %v", budget, b.Tokens, quoted, before, err)
		}
		before = quoted
	}
}

func TestALongRequestKeepsItsOrderAndLeavesRoom(t *testing.T) {
	var paste strings.Builder
	for i := range 400 {
		fmt.Fprintf(&paste, "Customer %s wrote about order %d on a Tuesday.\n", nonce(i), i)
	}
	s := &session.State{}
	s.Apply(session.Event{Kind: session.Prompt, Text: "Group these complaints by cause.\n<pasted>\n" + paste.String() + "</pasted>\nPut the result in causes.md."})
	s.Apply(session.Event{Kind: session.Prose, Text: "Most of them are about late delivery, so I am starting there."})
	text := render(t, distill(s), 600).Text
	expect(t, text, true, "goal", "Group these complaints by cause.")
	expect(t, text, true, "goal", "Put the result in causes.md.")
	expect(t, text, true, "conversation", "late delivery")
}

func TestAfterACompactionTheSummaryIsNotToldAgain(t *testing.T) {
	s := play(t, "user Find why the nightly import stalls\nagent The loader holds a table lock during the checksum pass.\n"+
		"agent Vacuum runs at midnight too.\nsummary The loader holds a table lock during the checksum pass.")
	in := input(distill(s)...)
	for _, in.Summarised = range []bool{false, true} {
		b, err := brief.Render(in, brief.Options{Budget: 600})
		if err != nil {
			t.Fatal(err)
		}
		expect(t, b.Text, !in.Summarised, "conversation", "table lock")
		expect(t, b.Text, true, "conversation", "Vacuum")
		expect(t, b.Text, true, "goal", "nightly import")
	}
}

func TestAWithdrawnRuleRanksUnderItsWithdrawal(t *testing.T) {
	items := distill(play(t, "user Never use emojis in the docs.\nuser Forget the rule about emojis in the docs.\nwork 3"))
	if rule, withdrawal := itemWith(t, items, "Never use"), itemWith(t, items, "Forget the"); rule.Score >= withdrawal.Score {
		t.Errorf("%+v\n%+v", rule, withdrawal)
	}
}

func TestOnlyATrackersTaskIsShownWithItsID(t *testing.T) {
	s := &session.State{}
	s.Apply(session.Event{Kind: session.Noted, Tasks: []checkpoint.Task{{ID: "T-4", Title: "Rotate the keys"}}})
	s.Apply(session.Event{Kind: session.TaskChange, Tasks: []checkpoint.Task{{ID: "7", Title: "Write the encoder"}}})
	expect(t, render(t, distill(s), 600).Text, true, "next", "- T-4 Rotate the keys$- Write the encoder$")
}

func TestLayersAndOrigins(t *testing.T) {
	const failures = "user Add the cart\nfail go test ./a => FAIL older\nfail npm test => FAIL latest"
	const newWork = "save goal => Ship the beta\nrestore\nuser Write a manual for the payment service"
	for _, c := range []struct {
		steps, text string
		layer       checkpoint.Layer
		origin      checkpoint.Origin
	}{
		{failures, "latest", checkpoint.Critical, checkpoint.FromTool},
		{failures, "older", checkpoint.Important, checkpoint.FromTool},
		{"relayed Add the cart", "cart", checkpoint.Critical, checkpoint.FromTool},
		{newWork, "Ship the beta", checkpoint.Useful, checkpoint.FromUser},
	} {
		if item := itemWith(t, distill(play(t, c.steps)), c.text); item.Layer != c.layer || item.Origin != c.origin {
			t.Errorf("%q gives %+v", c.steps, item)
		}
	}
}

func TestAPinDoesNotAge(t *testing.T) {
	s := &session.State{}
	s.Apply(written(checkpoint.Item{Section: checkpoint.Next, Text: "Renew the certificate", Pinned: true}))
	for i := range 10 {
		s = inherit(s)
		work(s, i, 1)
	}
	expect(t, render(t, distill(s), 600).Text, true, "next", "Renew the certificate")
}

func TestOldNotesAndImportedTalkRankUnderWhatEventsShow(t *testing.T) {
	s := play(t, "user Add the cart\ntask Write the encoder => pending")
	s.Apply(written(
		checkpoint.Item{Section: checkpoint.Decisions, Text: "An old musing", Origin: checkpoint.FromFile, Layer: checkpoint.Useful},
		checkpoint.Item{Section: checkpoint.Conversation, Text: "Imported talk", Origin: checkpoint.FromImport, Explicit: true},
	))
	items := distill(s)
	for _, text := range []string{"An old musing", "Imported talk"} {
		if item, task := itemWith(t, items, text), itemWith(t, items, "encoder"); item.Score >= task.Score {
			t.Errorf("%q scores %v, and a task %v", text, item.Score, task.Score)
		}
	}
}
