package shellrun

import (
	"slices"
	"strconv"
	"strings"
)

// signs is what the output of a check says of it.
type signs struct {
	// failed is a runner's own word, and troubled an error that a passing test may print too.
	failed, troubled bool
	// passed counts the lines that sum up a success, and parts those that speak for one package of several.
	passed [Test + 1]int
	parts  int
	lines  int
}

func readSigns(output string) (s signs) {
	for line := range strings.Lines(output) {
		s.lines++
		line = strings.TrimSpace(withoutLabel(withoutColour(line)))
		switch {
		case line == "", isPassedCase(line):
		case saysFailed(line):
			s.failed = true
		case saysError(line):
			s.troubled = true
		case strings.HasPrefix(line, "ok  \t"), strings.HasPrefix(line, "ok\t"), strings.HasPrefix(line, "test result: ok."), isGoSuccess(line):
			s.parts++
		default:
			s.passed[saysPassed(line)]++
		}
	}
	return s
}

func withoutColour(line string) string {
	if !strings.Contains(line, "\x1b[") {
		return line
	}
	var plain strings.Builder
	for found := true; found; {
		var text string
		text, line, found = strings.Cut(line, "\x1b[")
		plain.WriteString(text)
		if line = strings.TrimLeft(line, "0123456789;"); line != "" {
			line = line[1:]
		}
	}
	return plain.String()
}

// withoutLabel drops what Maven and the task runners put before each line: "[INFO] ", "web:test: ".
func withoutLabel(line string) string {
	label, rest, _ := strings.Cut(line, " ")
	bracketed := strings.HasPrefix(label, "[") && strings.HasSuffix(label, "]") && label != "[ERROR]"
	if bracketed || strings.HasSuffix(label, ":") && strings.Count(label, ":") > 1 && !strings.Contains(label, ".") && label != "make:" {
		return rest
	}
	return line
}

// isPassedCase recognises the line of one test that passed, whose name may hold any word.
func isPassedCase(line string) bool {
	return hasPrefix(line, "(pass)", "--- PASS", "=== RUN", "✔ ", "√ ") || strings.HasSuffix(line, "... ok") ||
		strings.HasPrefix(line, "✓ ") && !hasPrefix(line, "✓ built in ", "✓ Compiled successfully")
}

func saysFailed(line string) bool {
	switch firstWord(line) {
	case "FAIL", "FAILED", "FAILURE", "FAILURES!", "ERRORS!", "(fail)", "ELIFECYCLE", "Failed!":
		return true
	}
	return hasPrefix(line, "--- FAIL", "not ok ", "Failed to compile", "error: could not compile", "error: test failed", "error[E", "error: script ", "Interrupted: ") ||
		contains(line, "BUILD FAILED", "BUILD FAILURE", "Build FAILED", "TEST FAILED", "Test Run Failed", "npm ERR!", "npm error", "task failed",
			"result: FAILED", "error TS", "error CS", "ERR_PNPM_RECURSIVE", "would be reformatted", "Would reformat", "Code style issues found", "run failed") ||
		strings.HasPrefix(line, "make") && strings.Contains(line, ": ***") ||
		strings.HasPrefix(line, "Test Suite '") && strings.Contains(line, "' failed") ||
		strings.Contains(line, "Test run with ") && strings.Contains(line, " failed") ||
		countBefore(line, " fail") > 0 && !namesOneFailure(line) || countBefore(line, " error") > 0 || countBefore(line, " Error(s)") > 0 ||
		countAfter(line, "Failures: ") > 0 || countAfter(line, "Errors: ") > 0 || countAfter(line, "Failed: ") > 0 || countAfter(line, "failed: ") > 0 && strings.HasPrefix(line, "Test summary") ||
		hasPrefix(line, "# fail ", "ℹ fail ") && !strings.HasSuffix(line, " 0")
}

func saysError(line string) bool {
	switch firstWord(line) {
	case "Traceback", "panic", "error", "[ERROR]":
		return true
	}
	field, _, _ := strings.Cut(line, " ")
	return strings.Contains(line, ": error") || countBefore(line, " issue") > 0 || countBefore(line, " offense") > 0 || isCompilerError(field)
}

// saysPassed returns the kind of check whose success the line sums up, or Lookup.
func saysPassed(line string) Kind {
	switch {
	case countBefore(line, " passed") > 0, countBefore(line, " passing") > 0, line == "0 fail", line == "# fail 0", line == "ℹ fail 0", line == "OK",
		hasPrefix(line, "OK (", "Passed!", "Test Run Successful", "100% tests passed", "All tests passed", "Test Suite 'All tests' passed", "Test Suite 'Selected tests' passed"),
		strings.Contains(line, "** TEST SUCCEEDED"), strings.Contains(line, ", 0 failures") && !strings.HasPrefix(line, "0 "),
		strings.Contains(line, "Test run with ") && strings.Contains(line, " passed"), strings.HasPrefix(line, "Test summary: ") && strings.Contains(line, "failed: 0"):
		return Test
	case hasPrefix(line, "All checks passed", "Success: no issues", "Found 0 errors", "0 errors", "0 issues", "All matched files use"),
		strings.HasPrefix(line, "Checked ") && contains(line, "No fixes applied.", ". Fixed "),
		contains(line, "would be left unchanged", "no offenses detected", "No ESLint warnings or errors", "(0 errors, ", " and 0 errors"):
		return Lint
	case hasPrefix(line, "Build succeeded", "Build complete!", "✓ built in ", "Finished `", "Finished dev ", "Finished release "),
		contains(line, "** BUILD SUCCEEDED", "ompiled successfully"):
		return Build
	case hasPrefix(line, "BUILD SUCCESS"), strings.HasPrefix(line, "Tasks:") && countBefore(line, " successful") > 0 && countBefore(line, " successful") == countBefore(line, " total"):
		// Maven, Gradle and Turborepo say this of whatever they were asked to do.
		return Other
	}
	return Lookup
}

// namesOneFailure recognises a log's "Task 2 failed", where the number is no count.
func namesOneFailure(line string) bool {
	before, _, _ := strings.Cut(strings.ToLower(line), " fail")
	before = strings.TrimRight(before, "0123456789 ")
	return slices.Contains([]string{"task", "attempt", "item", "job", "request", "step", "retry", "worker"}, before[strings.LastIndexByte(before, ' ')+1:])
}

// isGoSuccess recognises "ok  shop/cart  0.1s" where tabs have become spaces.
func isGoSuccess(line string) bool {
	if !strings.HasPrefix(line, "ok ") {
		return false
	}
	fields := strings.Fields(line)
	return len(fields) > 2 && (fields[2] == "(cached)" || fields[2] != "s" && strings.TrimLeft(fields[2], "0123456789.") == "s")
}

func firstWord(line string) string {
	if end := strings.IndexAny(line, " \t"); end >= 0 {
		line = line[:end]
	}
	return strings.TrimSuffix(line, ":")
}

// longestSummary tells a runner's summary from a line of a log or of code that holds the same words.
const longestSummary = 120

// countBefore returns the number in a summary such as "3 failed, 12 passed", or 0.
func countBefore(line, noun string) int {
	before, _, found := strings.Cut(line, noun)
	if !found || len(line) > longestSummary {
		return 0
	}
	before = strings.TrimSuffix(strings.TrimSuffix(before, " tests"), " test")
	count, _ := strconv.Atoi(before[strings.LastIndexAny(before, " \t(")+1:])
	return count
}

// countAfter returns the number in a summary such as "Tests run: 9, Failures: 2", or 0.
func countAfter(line, label string) int {
	_, after, found := strings.Cut(line, label)
	if !found || len(line) > longestSummary {
		return 0
	}
	count, _ := leadingNumber(strings.TrimSpace(after))
	return count
}

func leadingNumber(text string) (int, bool) {
	number, err := strconv.Atoi(text[:len(text)-len(strings.TrimLeft(text, "0123456789"))])
	return number, err == nil
}

func hasPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func contains(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// isCompilerError recognises Go's "file.go:12:3:", which is followed by no word such as "error".
func isCompilerError(field string) bool {
	_, position, found := strings.Cut(field, ".go:")
	return found && strings.Count(position, ":") == 2 && strings.Trim(position, "0123456789:") == ""
}

// NeverRan reports whether an error is about the command itself, and so says nothing of the code.
func NeverRan(errorLine string) bool {
	line := strings.ToLower(errorLine)
	for _, sign := range [...]string{
		"command not found", "is not recognized", "no task", "missing script", "no rule to make", "unknown flag", "unknown option", "file or directory not found",
	} {
		if strings.Contains(line, sign) {
			return true
		}
	}
	return false
}
