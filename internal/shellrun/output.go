package shellrun

import (
	"strconv"
	"strings"
)

// ShowsFailure reports whether a check's output says that it failed. A pipe hides the exit status.
func ShowsFailure(output string) bool {
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		first, _, _ := strings.Cut(strings.Replace(line, "\t", " ", 1), " ")
		switch strings.TrimSuffix(first, ":") {
		case "FAIL", "FAILED", "(fail)", "Traceback", "panic", "error", "ELIFECYCLE":
			return true
		}
		for _, sign := range [...]string{"--- FAIL", "BUILD FAILED", "npm ERR!", ": error", "task failed", "make: ***", "result: FAILED"} {
			if strings.Contains(line, sign) {
				return true
			}
		}
		if countsFailures(line, " fail") || countsFailures(line, " error") || countsFailures(line, " issue") || isCompilerError(first) {
			return true
		}
	}
	return false
}

// countsFailures recognises a summary such as "3 failed, 12 passed".
func countsFailures(line, noun string) bool {
	const longestSummary = 80
	before, _, found := strings.Cut(line, noun)
	if !found || len(line) > longestSummary {
		return false
	}
	count, err := strconv.Atoi(before[strings.LastIndexAny(before, " \t")+1:])
	return err == nil && count > 0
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
