package session

import (
	"slices"
	"strings"

	"ckpt/internal/session/prose"
	"ckpt/internal/shell/shellrun"
)

const (
	maxFailures, maxErrorBytes = 12, 200
	// wearingFailures is how often one failure must recur to show that the session is going in circles.
	wearingFailures = 3
	// movedOn is how many commands must succeed before the failure of one that is no check is forgotten.
	movedOn = 2
)

// Failure is a command that failed.
type Failure struct {
	Command, Error string
	// Dir is the folder that its command line changed to, if any.
	Dir  string
	Kind shellrun.Kind
	// Turn and Edits are the turn and Progress.Edits of its latest run. Count counts the runs with this error.
	Turn, Edits, Count int
	// Turns counts the turns in which it has had this error.
	Turns int
	// Successes counts the commands that have run since and not failed.
	Successes int
	// Fixed is set once it has passed, in the turn FixedTurn.
	Fixed     bool
	FixedTurn int
	// EditedSince says that files may have changed since, and Rerun that it has been run again with no verdict.
	EditedSince, Rerun bool
}

// Open reports whether nothing shows that the failure is over.
func (f *Failure) Open() bool { return !f.Fixed && (f.Kind.IsCheck() || f.Successes < movedOn) }

func (f *Failure) code(c *codec) {
	text(c, &f.Command, &f.Error, &f.Dir)
	number(c, &f.Kind)
	number(c, &f.Turn, &f.Edits, &f.Count, &f.Turns, &f.Successes, &f.FixedTurn)
	c.flags(&f.Fixed, &f.EditedSince, &f.Rerun)
}

// fail records a failure in place of those of the same or a narrower run.
func (s *State) fail(steps []shellrun.Step, output string) {
	failure := Failure{Command: joinSteps(steps), Dir: s.dirOf(steps), Kind: steps[len(steps)-1].Kind, Turn: s.Turn.Number, Edits: s.Progress.Edits, Count: 1}
	line := prose.Failure(output)
	if line == "" {
		output = strings.TrimSpace(output)
		line = strings.TrimSpace(output[strings.LastIndexByte(output, '\n')+1:])
	}
	if shellrun.NeverRan(line) {
		failure.Kind = shellrun.Other
	}
	failure.Error = strings.Clone(prose.Clip(line, maxErrorBytes))
	newTurn := true
	s.Failures = slices.DeleteFunc(s.Failures, func(old Failure) bool {
		if s.elsewhere(steps, &old) {
			return false
		}
		same := old.Command == failure.Command
		if same && !old.Fixed && withoutFigures(old.Error) == withoutFigures(failure.Error) {
			failure.Count, failure.Turns, newTurn = failure.Count+old.Count, old.Turns, old.Turn != failure.Turn
		}
		return same || !old.Fixed && covers(steps, &old)
	})
	if failure.Count == wearingFailures {
		s.Progress.Wear++
	}
	// Running a test until it passes is a turn's ordinary work.
	if newTurn {
		if failure.Turns++; failure.Turns == wearingFailures {
			s.Progress.Stuck++
		}
	}
	s.Failures = appendBounded(s.Failures, failure, maxFailures)
}

// withoutFigures takes out the timings and line numbers that differ between runs.
func withoutFigures(line string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' {
			return -1
		}
		return r
	}, line)
}

// rerun records a command that showed neither success nor failure.
func (s *State) rerun(steps []shellrun.Step) {
	for i := range s.Failures {
		f := &s.Failures[i]
		f.Rerun, f.Successes = f.Rerun || s.fixes(steps, f), f.Successes+1
	}
}

// pass records a success: it ends the failures that it fixes.
func (s *State) pass(steps []shellrun.Step) {
	fixed := false
	for i := range s.Failures {
		f := &s.Failures[i]
		f.Successes++
		if !f.Fixed && s.fixes(steps, f) {
			f.Fixed, f.FixedTurn = true, s.Turn.Number
			fixed = fixed || f.Kind.IsCheck()
		}
	}
	if fixed {
		s.Progress.Fixes++
	}
}
