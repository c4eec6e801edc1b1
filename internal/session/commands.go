package session

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session/prose"
	"ckpt/internal/shell/shellrun"
)

const (
	maxCommands     = 12
	maxCommandBytes = 200
)

func (s *State) applyCommand(e Event) {
	script := shellrun.Parse(e.Subject)
	if !e.Subagent && !s.inAside {
		s.Turn.Spoke = 0
		if len(script.Steps) > 0 {
			s.Turn.step(joinSteps(script.Steps[len(script.Steps)-1:]), false)
		}
	}
	if branch := shellrun.Branch(e.Subject, e.Text); branch != "" && !e.Subagent {
		s.Git.Branch = strings.Clone(branch)
	}
	if script.MayWrite {
		s.outdateChecks()
		if script.Writer != "" && len(script.Writes) == 0 {
			s.Modifier, s.ModifierTurn = joinSteps([]shellrun.Step{{Words: []string{script.Writer}}}), s.Turn.Number
		}
	}
	for _, step := range script.Steps {
		if step.Background && !e.Subagent && !slices.ContainsFunc(script.Steps, func(later shellrun.Step) bool { return isWait(&later) }) {
			s.applyJob(Event{Kind: JobStart, Subject: step.Line()})
		} else if isWait(&step) {
			s.applyJob(Event{Kind: JobEnd})
		}
	}
	// A check of the stashed tree says nothing of the work.
	script.Steps = slices.DeleteFunc(script.Steps, func(step shellrun.Step) bool { return step.Kind.IsCheck() && step.Stashed })
	if len(script.Steps) > 0 && e.Outcome != Interrupted {
		s.applyGit(script, e)
		s.judge(script, e)
	}
}

// isWait recognises a command after which one that was started with "&" may be over.
func isWait(step *shellrun.Step) bool {
	return slices.Contains([]string{"wait", "kill", "pkill", "killall"}, step.Words[0])
}

// judge records what a command showed to work or to fail. Where it showed neither, nothing is claimed.
func (s *State) judge(script shellrun.Script, e Event) {
	verdict := script.Verdict(statusOf(e.Outcome), e.Text)
	steps := slices.DeleteFunc(slices.Clone(script.Steps), func(step shellrun.Step) bool { return !step.Kind.IsCheck() })
	switch {
	case len(steps) > 0 && verdict != shellrun.Unknown:
		s.check = checkpoint.Check{Command: joinSteps(steps), Passed: verdict == shellrun.Passed, At: e.At.UTC()}
	case len(steps) > 0:
	case e.Subagent: // Only its checks say anything of the work.
		return
	default:
		steps = script.Steps
	}
	if verdict == shellrun.Unknown {
		s.rerun(steps)
		return
	}
	if line := joinSteps(steps); !slices.Contains(s.commands, line) {
		s.commands = appendBounded(s.commands, line, maxCommands)
	}
	if verdict == shellrun.Failed {
		s.fail(steps, e.Text)
	} else {
		s.pass(steps)
	}
}

func statusOf(outcome Outcome) shellrun.Verdict {
	switch outcome {
	case Succeeded:
		return shellrun.Passed
	case Failed:
		return shellrun.Failed
	}
	return shellrun.Unknown
}

// outdateChecks notes that files have changed, or may have, since every check so far.
func (s *State) outdateChecks() {
	s.Changed, s.check.EditedSince = true, s.check.Command != ""
	for i := range s.Failures {
		s.Failures[i].EditedSince = true
	}
}

// joinSteps returns a new, short line that shows the steps. It is also what tells one command from another.
func joinSteps(steps []shellrun.Step) string {
	const stepsBytes = 120
	lines := make([]string, len(steps))
	for i, step := range steps {
		line, _, cut := strings.Cut(step.Line(), "\n")
		if lines[i] = line; cut {
			lines[i] += "…"
		}
	}
	return strings.Clone(prose.Clip(strings.Join(lines, " && "), stepsBytes))
}

// LastCheck returns the latest run of a test, build or lint command, or nil.
func (s *State) LastCheck() *checkpoint.Check {
	if s.check.Command == "" {
		return nil
	}
	return new(s.check)
}

// Commands returns the commands that this session has lately seen pass or fail.
func (s *State) Commands() []string { return s.commands }
