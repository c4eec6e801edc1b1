package store

import (
	"os"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/testbed/expect"
)

func loseIndex(t testing.TB, s *Store) {
	t.Helper()
	expect.OK(t, s.Close())
	expect.OK(t, os.Remove(s.blobs.path(indexFile)))
}

func TestForgottenThingsLeaveTheDisk(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	note := remember(t, s, "zebraword in a note")
	remember(t, s, "zebraword in a note")
	kept := save(t, s, sample("one", 1, "shared line stays"))
	doomed := save(t, s, sample("one", 2, "shared line stays", "yakword in a checkpoint"))
	attach(t, s, doomed.ID, "yakword in a pack")
	talk := sample("two-0123456789", 3, "xerusword in a session")
	talk.Summary = "xerusword"
	save(t, s, talk)
	say(t, s, talk.Session, "xerusword in prose")
	for word, id := range map[string]string{"zebraword": note.ID, "yakword": doomed.ID[19:], "xerusword": talk.Session[:8]} {
		if len(find(t, s, word)) == 0 || len(filesWith(t, s.opts.Dir, word)) == 0 {
			t.Fatalf("%s was never stored", word)
		}
		_, err := s.Forget("/other", id)
		wantError(t, err, ErrNotFound)
		gone := expect.Must(s.Forget(here.Project, id))
		expect.Equal(t, len(gone.Checkpoints) == 1, id != note.ID)
		expect.Equal(t, filesWith(t, s.opts.Dir, word[1:]), []string(nil))
		expect.Equal(t, find(t, s, word), []string(nil))
	}
	expect.Equal(t, find(t, s, "shared"), []string{"shared line stays"})

	loseIndex(t, s)
	expect.Must(s.Repair())
	expect.Equal(t, expect.Must(s.Checkpoints(Filter{})), []checkpoint.Meta{kept.Meta})
	expect.Equal(t, len(expect.Must(s.Notes(NoteFilter{}))), 0)
	wantError(t, s.Commit(Change{Session: &Session{ID: talk.Session}}), ErrForgotten)
	wantError(t, s.Commit(Change{Checkpoint: sample(talk.Session, 9)}), ErrForgotten)
	expect.OK(t, s.Index(IndexJob{Session: Session{ID: talk.Session, Place: here}}, nil, false, []Passage{{Text: "xerusword"}}, true))
	expect.Equal(t, find(t, s, "xerusword"), []string(nil))
}

func TestForgottenLineIsGoneFromPastAndFuture(t *testing.T) {
	t.Parallel()
	const line = "The staging password lives in vault walrusword."
	const prose = "Done. The **staging** password\nlives in  `vault` WALRUSWORD! Next comes billing."
	s := fresh(t)
	cp := sample("one", 1, line, "Billing is next")
	cp.Summary, cp.Tasks = line, []checkpoint.Task{{Title: line}}
	save(t, s, cp)
	say(t, s, "one", prose)
	remember(t, s, line)
	expect.Equal(t, len(find(t, s, "walrusword")) > 1, true)

	expect.OK(t, s.ForgetLine(here.Project, line))
	gone := func() {
		t.Helper()
		expect.Equal(t, find(t, s, "walrusword"), []string(nil))
		expect.Equal(t, append(filesWith(t, s.opts.Dir, "alrusword"), filesWith(t, s.opts.Dir, "WALRUSWORD")...), []string(nil))
		expect.Equal(t, expect.Must(s.Latest(Filter{})).Items, cp.Items[1:])
		expect.Equal(t, expect.Must(s.ForgottenLines(here.Project)), map[string]bool{checkpoint.LineID(line): true})
	}
	gone()
	expect.Equal(t, find(t, s, "comes"), []string{"Done. …! Next comes billing."})
	loseIndex(t, s)
	save(t, s, sample("one", 2, line, "Billing is next"))
	say(t, s, "one", prose)
	gone()
	expect.Equal(t, len(expect.Must(s.ForgottenLines("/other"))), 0)
}

func TestShortLineIsCutOnlyWhereItStandsAlone(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	for _, line := range []string{"Run tests", "改用旧的接口", "???"} {
		expect.OK(t, s.ForgetLine(here.Project, line))
	}
	lines := expect.Must(s.forgottenLines(here.Project))
	for text, want := range map[string]string{
		"Plan:\n- run tests\n- ship": "Plan:\n- …\n- ship", "Never run tests in production": "Never run tests in production",
		"我们改用旧的接口吧": "我们…吧", "???": "", "what???": "what???",
	} {
		expect.Equal(t, lines.own.cut(text), want)
	}
}

func TestInterruptedForgetIsFinishedBySweep(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	save(t, s, sample("one", 1, "voleword"))
	expect.Equal(t, len(find(t, s, "voleword")), 1)
	stone := Tombstone{Kind: KindSession, Project: here.Project, ID: "one"}
	expect.OK(t, s.blobs.writeRecord(stone.name(), &stone))
	expect.Must(s.Sweep())
	expect.Equal(t, filesWith(t, s.opts.Dir, "oleword"), []string(nil))
}

func TestForgetRefusesAVagueID(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	cp := save(t, s, sample("session-1", 1))
	save(t, s, sample("session-2", 2))
	for id, want := range map[string]error{"": ErrNotFound, cp.ID[22:]: ErrNotFound, "session": ErrAmbiguous, "cp-2026": ErrAmbiguous, "nothing-here": ErrNotFound} {
		_, err := s.Forget(here.Project, id)
		wantError(t, err, want)
	}
	expect.Equal(t, len(expect.Must(s.Checkpoints(Filter{}))), 2)
}

func TestTheLaterOfForgettingAndGivingAgainHolds(t *testing.T) {
	t.Parallel()
	const line = "Use the walrus broker for the queue"
	// The clock stands still, as if each step came from a machine whose clock is behind.
	s := open(t, Options{Dir: t.TempDir(), Now: func() time.Time { return epoch }})
	wantForgotten := func(want int) {
		t.Helper()
		expect.Equal(t, len(expect.Must(s.ForgottenLines(here.Project))), want)
		loseIndex(t, s)
		expect.Equal(t, len(expect.Must(s.ForgottenLines(here.Project))), want)
	}
	for range 2 {
		expect.OK(t, s.ForgetLine(here.Project, line), s.GiveAgain("/other", []string{line}), s.GiveAgain(here.Project, []string{"Use the walrus"}))
		wantForgotten(1)
		expect.OK(t, s.GiveAgain(here.Project, []string{line}))
		wantForgotten(0)
	}

	expect.OK(t, s.ForgetLine(here.Project, "Drop the giraffe table tonight"))
	pulled := Tombstone{Kind: KindLineAgain, Project: here.Project, ID: checkpoint.LineID("Drop the giraffe table tonight"), At: epoch.Add(time.Hour), Untrusted: true}
	expect.Must(s.ReceiveTombstones([]Tombstone{pulled}))
	wantForgotten(1)
	pulled.Untrusted = false
	expect.Must(s.ReceiveTombstones([]Tombstone{pulled}))
	wantForgotten(0)
}
