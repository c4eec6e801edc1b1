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
	before, inTraceback := saysNothing, false
	for line := range strings.Lines(output) {
		line = line[strings.LastIndexByte(strings.TrimRight(line, "\r\n"), '\r')+1:]
		indented := strings.HasPrefix(line, " ")
		if line = strings.Join(strings.Fields(line), " "); line == "" {
			continue
		}
		own := errorRank(line)
		if inTraceback && !indented || strings.Contains(line, " panicked at ") { // Python names the exception last, and Rust says why on the next line.
			own = statesError
		}
		inTraceback = inTraceback && indented || strings.HasPrefix(line, "Traceback (")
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
		case hasErrorWording(line):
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

// hasErrorWording recognises what systems, databases and servers say of a failure without the word "error:".
func hasErrorWording(line string) bool {
	return containsOne(line, "No such ", "no such ", "timed out", "refused", "arning:", "Cannot ", "cannot ", "Unable to", "unable to", "Could not", "could not",
		"Failed", " failed", "failed to", "Error ", "Exception", "Segmentation fault", "core dumped", "ut of memory", "No space left", "not permitted", "does not exist",
		"undefined: ", "undefined reference", "unrecognized ", "invalid option", "Invalid argument", "already in use", "[rejected]", "CONFLICT (", "FATAL", "Unauthorized", "Forbidden",
		`"error":"`, `"error": "`, `"error":{`, `"error": {`, "level=error", "ECONN", "ENOENT", "EACCES", "EADDR", "EPERM", "ETIMEDOUT", "ENOTFOUND", "ERR_",
		"HTTP/1.1 4", "HTTP/1.1 5", "HTTP/2 4", "HTTP/2 5", "Bad Gateway", "Bad Request", "Service Unavailable", "Too Many Requests", "BackOff", "OOMKilled") ||
		containsOne(line, "ОШИБКА:", "ошибка:", "Ошибка:", "エラー:", "错误：", "错误:", "錯誤：", "오류:") ||
		containsOne(line, "FEHLER:", "Fehler:", "ERREUR", "erreur :", "ERRO:", "erro:", "ERRORE:", "errore:")
}

// deniesFailure recognises a passing test, whose name may speak of errors, and a count of none.
func deniesFailure(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	return slices.Contains([]string{"✓", "✔", "✅", "ok", "PASS", "(pass)"}, first) || strings.HasSuffix(line, "... ok") ||
		containsOne(" "+line+" ", "--- PASS", " PASSED ", " 0 failed", " 0 errors", "ailed: 0 ")
}
