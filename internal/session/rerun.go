package session

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/session/prose"
	"ckpt/internal/shell/shellrun"
)

// fixes reports whether the success of these steps shows that a failure is over.
func (s *State) fixes(steps []shellrun.Step, f *Failure) bool {
	if s.elsewhere(steps, f) {
		return false
	}
	if s.fromHere(f.Command) == s.fromHere(joinSteps(steps)) || covers(steps, f) || corrects(steps, f) {
		return true
	}
	return (f.EditedSince || mends(steps)) && retries(steps, f)
}

// dirOf returns a new string: the folder that the steps' command line changed to, or "".
func (s *State) dirOf(steps []shellrun.Step) string {
	if dir := steps[len(steps)-1].Dir; dir != "" {
		return s.resolve(prose.Clip(dir, maxCommandBytes))
	}
	return ""
}

// elsewhere reports whether the steps ran in a folder that is neither the failure's, nor above or below it.
func (s *State) elsewhere(steps []shellrun.Step, f *Failure) bool {
	here, there := s.dirOf(steps), cmp.Or(f.Dir, s.resolve("."))
	return here != "" && there != "." && !strings.HasPrefix(here+"/", there+"/") && !strings.HasPrefix(there+"/", here+"/")
}

// fromHere makes the paths in a command relative to the session's folder.
func (s *State) fromHere(command string) string {
	if s.Dir == "" {
		return command
	}
	return strings.ReplaceAll(command, s.Dir+"/", "")
}

// covers reports whether the steps ran all that the failed command did: the same or a wider run.
func covers(steps []shellrun.Step, f *Failure) bool {
	return slices.ContainsFunc(steps, func(step shellrun.Step) bool {
		return step.Kind == f.Kind && !step.Excludes() && !slices.ContainsFunc(step.Words, func(word string) bool {
			wide := word == "." || word == "./..." || strings.HasPrefix(word, "-")
			return !wide && !strings.Contains(f.Command, strings.TrimSuffix(word, "/..."))
		})
	})
}

// corrects reports whether the very next command is what failed with other options. That proves nothing of a check.
func corrects(steps []shellrun.Step, f *Failure) bool {
	const named = 3 // The program, its subcommand or script, and what it works on.
	words := steps[len(steps)-1].Words
	return !f.Kind.IsCheck() && f.Successes == 1 && len(words) >= named && strings.HasPrefix(f.Command, strings.Join(words[:named], " ")+" ")
}

// mends reports whether one of the steps is a linter told to fix what it finds, which changes files as an edit does.
func mends(steps []shellrun.Step) bool {
	asksForFix := func(word string) bool { return word == "--write" || word == "--fix" || strings.HasSuffix(word, ":fix") }
	return slices.ContainsFunc(steps, func(step shellrun.Step) bool { return slices.ContainsFunc(step.Words, asksForFix) })
}

// retries reports whether the steps are another way to run what failed: they name the same target,
// or one of the two names none. Tests that pass have also been built.
func retries(steps []shellrun.Step, f *Failure) bool {
	return f.Kind.IsCheck() && slices.ContainsFunc(steps, func(step shellrun.Step) bool {
		if step.Kind != f.Kind {
			return f.Kind == shellrun.Build && step.Kind == shellrun.Test
		}
		targets := step.Targets()
		if step.Excludes() {
			return false
		}
		return f.Kind != shellrun.Test || len(targets) == 0 ||
			slices.ContainsFunc(targets, func(target string) bool { return strings.Contains(f.Command+f.Error, target) })
	})
}
