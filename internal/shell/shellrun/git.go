package shellrun

import (
	"strings"
)

// Committed returns the id and subject that git printed for a new commit: "[main 1a2b3c4] Subject".
func Committed(output string) (id, subject string) {
	for line := range strings.Lines(output) {
		head, rest, found := strings.Cut(strings.TrimSpace(line), "] ")
		hash := head[strings.LastIndexByte(head, ' ')+1:]
		if found && strings.HasPrefix(head, "[") && len(hash) >= 7 && strings.Trim(hash, "0123456789abcdef") == "" {
			id, subject = hash, rest
		}
	}
	return id, subject
}

// Message returns the first line of the message that a commit step gives with -m, or "".
func (s Step) Message() string {
	for i, word := range s.Words[:len(s.Words)-1] {
		if word != "--message" && (!strings.HasPrefix(word, "-") || strings.HasPrefix(word, "--") || !strings.HasSuffix(word, "m")) {
			continue
		}
		message := strings.Join(s.Words[i+1:], " ")
		if strings.Contains(s.Words[i+1], "<<") {
			_, message, _ = strings.Cut(message, "\n")
		} else if quote := message[:1]; quote == `"` || quote == "'" {
			message, _, _ = strings.Cut(message[1:], quote)
		} else {
			message = s.Words[i+1]
		}
		subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
		return subject
	}
	return ""
}

// gitSays returns what git's output shows of a commit or a push.
func gitSays(kind Kind, output string) Verdict {
	if kind == Commit {
		if id, _ := Committed(output); id != "" {
			return Passed
		}
		if contains(output, "nothing to commit", "no changes added", "nothing added", "Aborting commit", "script failed", "Please tell me who you are") {
			return Failed
		}
		return Unknown
	}
	if contains(output, "rejected]", "failed to push", "fatal:") {
		return Failed
	}
	for line := range strings.Lines(output) {
		// A fetch prints its refs in the same way, but into "origin/".
		_, target, moved := strings.Cut(line, " -> ")
		if moved && contains(line, "..", "[new ") && !hasPrefix(target, "origin/", "upstream/") || contains(line, "Everything up-to-date") {
			return Passed
		}
	}
	return Unknown
}

// PullRequest returns the address that gh prints for a pull request that a step opened, or "".
func (s Step) PullRequest(output string) string {
	if len(s.Words) < 3 || s.Words[0] != "gh" || s.Words[1] != "pr" || s.Words[2] != "create" {
		return ""
	}
	address := ""
	for field := range strings.FieldsSeq(output) {
		if strings.HasPrefix(field, "https://") && strings.Contains(field, "/pull/") && !strings.Contains(field, "/pull/new/") {
			address = field
		}
	}
	return address
}

// Branch returns the branch that git says it has switched to, or "".
func Branch(command, output string) string {
	const longestName = 200
	if !strings.Contains(command, "git checkout") && !strings.Contains(command, "git switch") {
		return ""
	}
	at := strings.LastIndex(output, "Switched to ")
	if at < 0 {
		return ""
	}
	_, quoted, _ := strings.Cut(output[at:min(len(output), at+longestName)], "'")
	if name, _, closed := strings.Cut(quoted, "'"); closed {
		return name
	}
	return ""
}

// BranchedWithChanges reports whether a command made a new branch, and took any uncommitted changes along to it.
func BranchedWithChanges(command, output string) bool {
	return strings.Contains(output, "Switched to a new branch") && !strings.Contains(command, "git stash")
}
