package store

import (
	"errors"
	"os"
	"testing"
	"time"

	"ckpt/internal/checkpoint"
	"ckpt/internal/forget"
	"ckpt/internal/store/layout"
	"ckpt/internal/store/records"
	"ckpt/internal/store/search"
	"ckpt/internal/testbed/expect"
)

func loseIndex(t testing.TB, s *Store) {
	t.Helper()
	expect.OK(t, s.Close())
	expect.OK(t, os.Remove(s.blobs.Path(layout.IndexFile)))
}

func eraseAll(s *Store) error {
	tombstones := expect.Must(s.Unerased())
	return errors.Join(s.Clean(here.Project, SetOf(tombstones)), s.Erase(tombstones))
}

func erased(s *Store, id string) []checkpoint.Meta {
	return expect.Must(expect.Must(s.Forget(expect.Must(s.Identify(here.Project, id)))), eraseAll(s))
}

func eraseLine(s *Store, text string) error {
	line := forget.LineOf(text, false)
	expect.Must(s.Forget(Tombstone{Kind: KindLine, Project: here.Project, ID: line.ID, Fingerprint: line.Fingerprint, At: s.opts.Now(), Pending: true}))
	return eraseAll(s)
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
		_, err := s.Identify("/other", id)
		wantError(t, err, ErrNotFound)
		gone := erased(s, id)
		expect.Equal(t, len(gone) == 1, id != note.ID)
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
	expect.OK(t, s.Index(IndexJob{Session: Session{ID: talk.Session, Place: here}}, nil, false, []search.Message{{Text: "xerusword"}}, true))
	expect.Equal(t, find(t, s, "xerusword"), []string(nil))
}

func TestForgottenLineIsGoneFromAllThatCameBefore(t *testing.T) {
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

	expect.OK(t, eraseLine(s, line))
	gone := func() {
		t.Helper()
		expect.Equal(t, find(t, s, "walrusword"), []string(nil))
		expect.Equal(t, append(filesWith(t, s.opts.Dir, "alrusword"), filesWith(t, s.opts.Dir, "WALRUSWORD")...), []string(nil))
		expect.Equal(t, expect.Must(s.Latest(Filter{})).Items, cp.Items[1:])
	}
	gone()
	expect.Equal(t, find(t, s, "comes"), []string{"Done. …\n… Next comes billing."})
	loseIndex(t, s)
	expect.Equal(t, len(expect.Must(s.Unerased())), 0)
	say(t, s, "one", prose)
	gone()
	expect.Equal(t, expect.Must(s.ForgottenSince("/other", time.Time{})).Empty(), true)
}

func TestInterruptedForgetCanBeFinished(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	save(t, s, sample("one", 1, "voleword"))
	expect.Equal(t, len(find(t, s, "voleword")), 1)
	stone := Tombstone{Kind: KindSession, Project: here.Project, ID: "one", Pending: true}
	expect.OK(t, s.blobs.WriteRecord(records.TombstoneName(stone), &stone))
	expect.Must(s.Sweep())
	expect.OK(t, eraseAll(s))
	expect.Equal(t, filesWith(t, s.opts.Dir, "oleword"), []string(nil))
}

func TestForgetRefusesAVagueID(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	cp := save(t, s, sample("session-1", 1))
	save(t, s, sample("session-2", 2))
	for id, want := range map[string]error{"": ErrNotFound, cp.ID[22:]: ErrNotFound, "session": ErrAmbiguous, "cp-2026": ErrAmbiguous, "nothing-here": ErrNotFound} {
		_, err := s.Identify(here.Project, id)
		wantError(t, err, want)
	}
	expect.Equal(t, len(expect.Must(s.Checkpoints(Filter{}))), 2)
}

func TestALineThatTheFirstReleaseGaveAgainIsNotForgotten(t *testing.T) {
	t.Parallel()
	const text = "Use the walrus broker for the queue"
	line := forget.LineOf(text, false)
	stone := Tombstone{Kind: KindLine, ID: line.ID, Fingerprint: line.Fingerprint, At: epoch}
	for after, forgotten := range map[time.Duration]bool{time.Second: false, -time.Second: true} {
		again := Tombstone{Kind: KindLineAgain, ID: line.ID, At: epoch.Add(after)}
		expect.Equal(t, SetOf([]Tombstone{stone, again}).Holds(text), forgotten)
	}
}

func TestAChangeThatWasReadBeforeAForgettingIsRefused(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	before := expect.Must(s.LastForgotten(here.Project))
	expect.OK(t, eraseLine(s, "Feed the walrus at noon"))
	change := Change{Session: &Session{ID: "one", Place: here}, Checkpoint: sample("one", 1, "Feed the walrus at noon"), Forgotten: &before}
	wantError(t, s.Commit(change), ErrConflict)
	expect.Equal(t, filesWith(t, s.opts.Dir, "walrus"), []string(nil))
}
