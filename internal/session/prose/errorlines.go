package prose

import (
	"slices"
	"strings"
)

// ErrorLines returns the lines of a program's output that say what went wrong, each once, up to a number.
// If the program is known to have failed, lines that only mention a failure count too.
func ErrorLines(output string, failed bool, limit int) []string {
	least := stressesFailure
	if failed {
		least = mentionsFailure
	}
	type ranked struct {
		line        string
		rank, place int
	}
	var found []ranked
	before := saysNothing
	for line := range strings.Lines(output) {
		line = line[strings.LastIndexByte(strings.TrimRight(line, "\r\n"), '\r')+1:]
		if line = strings.Join(strings.Fields(line), " "); line == "" {
			continue
		}
		own := errorRank(line)
		if own == namesPlace && !failed && before < statesError {
			own = saysNothing // So begins a line of grep or of a log.
		}
		rank := own
		switch {
		case deniesFailure(line):
			own, rank = saysNothing, saysNothing
		case strings.HasPrefix(line, "E ") || strings.HasPrefix(line, "npm ERR!") || strings.HasPrefix(line, "npm error"):
			rank = statesError
		case before >= statesError: // The reason or the place often follows.
			rank = max(rank, stressesFailure)
		case containsOne(line, "No such file", "timed out", "refused", "arning:", "Cannot ", "cannot ", "Unable to", "Could not", "could not", "Failed", "Error ", "Exception", " failed"):
			rank = max(rank, stressesFailure)
		}
		if before = own; rank >= least && !slices.ContainsFunc(found, func(r ranked) bool { return r.line == line }) {
			found = append(found, ranked{line, int(min(rank, statesError)), len(found)})
		}
	}
	slices.SortStableFunc(found, func(a, b ranked) int { return b.rank - a.rank })
	found = found[:min(len(found), limit)]
	slices.SortFunc(found, func(a, b ranked) int { return a.place - b.place })
	lines := make([]string, len(found))
	for i, r := range found {
		lines[i] = r.line
	}
	return lines
}

// deniesFailure recognises a passing test, whose name may speak of errors, and a count of none.
func deniesFailure(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	return slices.Contains([]string{"✓", "✔", "✅", "ok", "PASS", "(pass)"}, first) || strings.HasSuffix(line, "... ok") ||
		containsOne(" "+line+" ", "--- PASS", " PASSED ", " 0 failed", " 0 errors", "ailed: 0 ")
}
