package session

import (
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
	"ckpt/internal/shellrun"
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
	if len(script.Steps) == 0 || e.Outcome == Interrupted {
		return
	}
	s.applyGit(script, e)
	failed := e.Outcome == Failed
	steps := slices.DeleteFunc(slices.Clone(script.Steps), func(step shellrun.Step) bool { return !step.Kind.IsCheck() })
	switch {
	case len(steps) > 0:
		// Exit status misleads both ways: a pipe hides a failure, and a grep that finds nothing fakes one.
		if script.Masked || e.Outcome == Unreported || len(script.Steps) > 1 && !failed {
			failed = shellrun.ShowsFailure(e.Text) || failed && !script.Masked
		}
		s.check, s.checked = checkpoint.Check{Command: joinSteps(steps), Passed: !failed, At: e.At.UTC()}, s.messages
	case e.Subagent: // Only its checks say anything of the work.
		return
	case script.Masked && failed && e.Text == "": // A filter that matched nothing.
		return
	default:
		steps = script.Steps
	}
	if line := joinSteps(steps); !slices.Contains(s.commands, line) {
		s.commands = appendBounded(s.commands, line, maxCommands)
	}
	if failed {
		s.fail(steps, e.Text)
	} else {
		s.pass(steps)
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

// Commands returns the commands that this session has lately run.
func (s *State) Commands() []string { return s.commands }
