package test

import (
	"os"
	"strings"
	"testing"
	"time"

	"ckpt/internal/harness"
	"ckpt/internal/testbed"
	"ckpt/internal/testbed/synth"
)

func TestWorkDoneWhileDisabledStaysOutAfterAResume(t *testing.T) {
	t.Parallel()
	var sessions []*testbed.Session
	for _, agent := range synth.Agents() {
		s := workedSession(testbed.NewHome(t), agent)
		s.End("")
		sessions = append(sessions, s)
	}
	for _, s := range sessions {
		h := s.Home
		s.Home, s.At = h.With("CKPT_DISABLE=1"), time.Now()
		s.Start(harness.Resume)
		s.Turn("Never mention my resignation. Draft my resignation letter.", "Drafted the resignation.", synth.Edit("resignation.txt"))
		s.End("")
		time.Sleep(time.Until(s.At))

		s.Home = h
		s.Start(harness.Resume)
		s.At = time.Now()
		otherWork(s)
		s.End("")
		s.Start(harness.Resume)
		h.Write(s.Path, "\n"+h.Read(s.Path)) // Every offset moves, so all is folded again.
		testbed.Has(t, s.Compact(), standingRule, "Svelte")
		testbed.Has(t, h.Ckpt("recall", "Svelte letter"), "user in "+s.Agent+" session")
		testbed.Lacks(t, h.StoreBytes(), "resignation")
	}
}

func TestWorkDoneWhileDisabledIsNotPickedUpLater(t *testing.T) {
	t.Parallel()
	const private = "Draft my resignation letter."
	u := newStoreUser(t)
	s := workedSession(u.Home, "claude")
	s.End("")
	s.Home, s.At = u.With("CKPT_DISABLE=1"), time.Now().Add(time.Minute)
	s.Start(harness.Resume)
	s.Turn(private, "Drafted it.")
	u.ok(os.Chtimes(s.Path, s.At, s.At))
	hasWork(t, u.restored())
	testbed.Has(t, u.Ckpt("recall", "invoice"), "user in claude session")

	open := workedSession(u.Home, "codex")
	u.Write(".ckpt.yaml", "disable: true\n")
	open.Turn(private, "Drafted it.")
	u.Ckpt("save", "--session", open.ID)
	u.Ckpt("recall", "letter")
	if strings.Contains(u.StoreBytes(), "resignation") {
		t.Error("the store holds what was done while ckpt was disabled")
	}
}

func TestRewindingWorkDoneWhileDisabledTakesNothingElse(t *testing.T) {
	t.Parallel()
	type rewound struct {
		*testbed.Session
		whileOff bool
	}
	var sessions []rewound
	for _, agent := range synth.Agents() {
		for _, whileOff := range []bool{false, true} {
			s := workedSession(testbed.NewHome(t), agent)
			s.Turn("Never feed the walrus after midnight.", "Understood.")
			s.End("")
			sessions = append(sessions, rewound{s, whileOff})
		}
	}
	time.Sleep(5100 * time.Millisecond)
	for _, s := range sessions {
		s.At = time.Now()
		if s.whileOff {
			s.Do(synth.Rewind(1))
		}
		s.Do(synth.Prompt("Draft my resignation letter."), synth.Say("Drafted it."), synth.EndTurn())
		time.Sleep(time.Until(s.At))
		s.Start(harness.Resume)
		s.At = time.Now()
		otherWork(s.Do(synth.Rewind(1)))
		if brief := s.Compact(); strings.Contains(brief, "walrus") == s.whileOff || !strings.Contains(brief, standingRule) {
			t.Errorf("%s, with the walrus rewound: %t\n%s", s.Agent, s.whileOff, brief)
		}
	}
}
