package prose

import (
	"slices"
	"strings"
)

// rank says how well a line of output tells what went wrong. From namesPlace up, it is surely an error.
type rank int

const (
	saysNothing rank = iota
	mentionsFailure
	stressesFailure
	namesPlace
	statesError
	namesTest
)

// ErrorLine returns the line of a program's output that best says what went wrong, or "".
func ErrorLine(output string) string {
	best, bestRank := "", saysNothing
	for line := range strings.Lines(output) {
		line = line[strings.LastIndexByte(strings.TrimRight(line, "\r\n"), '\r')+1:] // A progress meter overwrites its line.
		if rank := errorRank(line); rank > bestRank {
			best, bestRank = line, rank
		}
	}
	return strings.Join(strings.Fields(best), " ")
}

// Failure returns ErrorLine, and with the name of a failed test the message that says why, if there is one.
func Failure(output string) string {
	const pytestMessage = "E  "
	name := ErrorLine(output)
	if errorRank(name) < namesTest || strings.Contains(name, " - ") { // As pytest gives the message.
		return name
	}
	name = withoutTiming(name)
	for line := range strings.Lines(output) {
		if rank := errorRank(line); namesPlace <= rank && rank < namesTest || strings.HasPrefix(line, pytestMessage) {
			if at := strings.LastIndex(name, "::"); at >= 0 {
				name = "FAILED " + name[at+len("::"):]
			}
			return name + ": " + strings.Join(strings.Fields(strings.TrimPrefix(line, pytestMessage)), " ")
		}
	}
	return name
}

// withoutTiming takes "(0.02s)" or "[15ms]" off the end of a test's name.
func withoutTiming(line string) string {
	if at := strings.LastIndexAny(line, "(["); at > 0 && strings.Trim(line[at:], "([0123456789. ms])") == "" {
		return strings.TrimSpace(line[:at])
	}
	return line
}

// errorRank prefers a line that names a failed test, then an error, then a position in a file.
func errorRank(line string) rank {
	const readBytes = 400
	line = strings.TrimSpace(line[:min(len(line), readBytes)])
	first, rest, _ := strings.Cut(line, " ")
	switch {
	case rest == "":
		return saysNothing
	case isFailedTest(first, line):
		return namesTest
	case isErrorMessage(first, line):
		return statesError
	case strings.HasSuffix(first, ":") && (isStamp(first) || strings.Contains(first, ".go:")):
		return namesPlace
	case first[0] == '[' && strings.ContainsAny(first, "0123456789"): // A log's line, which may have nothing to do with the failure.
		return saysNothing
	case containsOne(line, "FAIL", "ERROR", "not found", "denied"):
		return stressesFailure
	case containsOne(line, "fail", "rror"):
		return mentionsFailure
	}
	return saysNothing
}

// isFailedTest knows the marks of go test, pytest, unittest, Bun, Jest, Vitest, TAP and cargo.
func isFailedTest(first, line string) bool {
	switch first {
	case "FAILED", "FAIL:", "(fail)", "●", "✗", "✕", "×":
		return true
	}
	return strings.HasPrefix(line, "--- FAIL") || strings.HasPrefix(line, "not ok ") || strings.HasSuffix(line, "... FAILED")
}

func isErrorMessage(first, line string) bool {
	return isErrorLabel(first) && !strings.HasSuffix(first, "arning:") || strings.HasPrefix(first, "error[") ||
		strings.HasPrefix(first, "AssertionError") || containsOne(line, "error: ", ": error ", "Error: ")
}

func containsOne(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
