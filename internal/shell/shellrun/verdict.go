package shellrun

import (
	"slices"
	"strings"
)

// Verdict is what is known of how a command ended.
type Verdict uint8

// The verdicts.
const (
	Unknown Verdict = iota
	Passed
	Failed
)

// Verdict judges the script's checks or, if it has none, all its steps. status is what the client
// reported for the whole command line. It is Failed if one failed, and Passed only if each is shown
// to have passed: by an exit status that is its own, by an echo of that, or by its runner's words.
func (s Script) Verdict(status Verdict, output string) Verdict {
	steps := slices.DeleteFunc(slices.Clone(s.Steps), func(step Step) bool { return !step.Kind.IsCheck() })
	if len(steps) > 0 {
		return judgeChecks(steps, status, output)
	}
	verdict := status
	for i, step := range s.Steps {
		switch own := step.Verdict(status, output); {
		case own == Failed:
			return Failed
		case i == 0 || own == Unknown:
			verdict = own
		}
	}
	return verdict
}

// Verdict judges a step that is no check by the status and the output of its whole command line. A step that
// never ran, because one before it in a chain of && failed, may count as Failed.
func (s Step) Verdict(status Verdict, output string) Verdict {
	verdict := s.witnessed(status, output)
	if verdict == Unknown && (s.Kind == Commit || s.Kind == Push) {
		return gitSays(s.Kind, output)
	}
	return verdict
}

func (s Step) witnessed(status Verdict, output string) Verdict {
	for _, w := range s.witnesses {
		if verdict := w.says(status, output); verdict == Passed || verdict == Failed && w.blames {
			return verdict
		}
	}
	return Unknown
}

func judgeChecks(checks []Step, status Verdict, output string) Verdict {
	var hidden []Step
	for _, check := range checks {
		switch check.witnessed(status, output) {
		case Failed:
			return Failed
		case Unknown:
			hidden = append(hidden, check)
		}
	}
	if hidden == nil {
		return Passed
	}
	signs := readSigns(output)
	vouched := signs.vouchFor(hidden)
	// Tests that pass may log errors, but only a runner's last word outweighs one.
	outweighed := vouched && signs.passed[Test] > 0 && !slices.ContainsFunc(hidden, func(check Step) bool { return check.Kind != Test })
	switch {
	case signs.failed, signs.troubled && !outweighed:
		return Failed
	case vouched:
		return Passed
	}
	return Unknown
}

// vouchFor reports whether the output has a line of success for each of the checks.
func (s signs) vouchFor(checks []Step) bool {
	for _, check := range checks {
		whole := !check.filter.dropsFailures && (check.filter.head == 0 || s.lines < check.filter.head)
		switch {
		case s.passed[Other] > 0:
			s.passed[Other]--
		case s.passed[check.Kind] > 0 && (whole || check.Kind == Test && (check.Words[0] != "cargo" || check.filter.head == 0)): // Cargo sums up each suite apart.
			s.passed[check.Kind]--
		case check.Kind == Test && whole && s.parts > 0:
			s.parts--
		// Cargo ends a lint as it does a build, and a task called "check" or "build" may run the tests.
		case check.Kind == Lint && whole && s.passed[Build] > 0 && check.Words[0] == "cargo":
			s.passed[Build]--
		case len(checks) == 1 && whole && s.passed[Test]+s.parts > 0:
		default:
			return false
		}
	}
	return true
}

// filter is what the rest of a pipeline does to a step's output.
type filter struct {
	// head is how many lines are kept from the start, or 0 for no such limit.
	head int
	// dropsFailures says that lines of success may have been kept, and those of failure not.
	dropsFailures bool
}

// through returns the filter with one more command of a pipeline.
func (f filter) through(words []string) filter {
	const usualHead = 10
	if len(words) == 0 {
		return f
	}
	switch arguments := strings.ToLower(strings.Join(words[1:], " ")); words[0] {
	case "head":
		f.head = usualHead
		if lines, given := leadingNumber(strings.TrimLeft(arguments, "-n ")); given {
			f.head = lines
		}
	case "grep", "egrep", "rg":
		f.dropsFailures = f.dropsFailures || hasFlag(words[1:], 'v') == contains(arguments, "fail", "error", "result")
	}
	return f
}
