package record

import (
	"slices"
	"strings"
)

const (
	briefTitle   = "# Checkpoint"
	noticePrefix = "ckpt: "
)

// WithoutOwn removes ckpt's briefs, pointers and notices, so that they are never stored again.
// Text that only starts as they do is kept.
func WithoutOwn(text string) string {
	if !strings.Contains(text, briefTitle) && !strings.Contains(text, noticePrefix) {
		return text
	}
	lines := strings.SplitAfter(text, "\n")
	var kept strings.Builder
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		switch {
		case isBriefTitle(line):
			i += briefLength(lines[i+1:])
		case !isNotice(line):
			kept.WriteString(lines[i])
		}
	}
	return kept.String()
}

// isBriefTitle recognises a title with a checkpoint's id, one that says why it has none, and one that a small budget has cut.
func isBriefTitle(line string) bool {
	rest, found := strings.CutPrefix(line, briefTitle)
	if !found {
		return false
	}
	return startsWithID(strings.TrimPrefix(rest, " ")) || rest == " (pinned notes only)" || rest == " (rules only)" ||
		strings.HasPrefix(rest, " (") && (strings.Contains(rest, " transcript, not saved") || strings.HasSuffix(rest, "…")) ||
		strings.TrimSpace(rest) == "…"
}

func startsWithID(text string) bool {
	rest, found := strings.CutPrefix(text, "cp-")
	return found && rest != "" && '0' <= rest[0] && rest[0] <= '9'
}

func isNotice(line string) bool {
	rest, found := strings.CutPrefix(line, noticePrefix)
	if !found {
		return false
	}
	// Every notice that names a checkpoint is ours, whatever else it says.
	if at := strings.Index(rest, " cp-"); at >= 0 && startsWithID(rest[at+1:]) && strings.Contains(rest[at:], " (") {
		return true
	}
	return rest == "restored the pinned notes" || strings.HasSuffix(rest, ". See `ckpt rules`.") || strings.HasSuffix(rest, "; the work is saved.")
}

// briefLength returns how many of the lines after a brief's title belong to it. A user may have typed
// a request below one that they pasted, whole or in part.
func briefLength(lines []string) int {
	const maxNotices = 12
	end := slices.IndexFunc(lines, func(line string) bool {
		line = strings.TrimSpace(line)
		return isBriefTitle(line) || isClosing(line)
	})
	if end >= 0 && isClosing(strings.TrimSpace(lines[end])) {
		return end + 1
	}
	length, inSection := 0, false
	for i, indented := range lines {
		switch line := strings.TrimSpace(indented); {
		case line == "":
		case isBriefHeading(line):
			length, inSection = i+1, true
		case inSection && (strings.HasPrefix(line, "- ") || length == i && strings.HasPrefix(indented, "  ")):
			length = i + 1
		case inSection && length == i && StartsWithAny(line, "More:", "Left out:"):
			return i + 1
		case inSection || i >= maxNotices:
			return length
		}
	}
	return length
}

// isClosing recognises a last line that says how to get more.
func isClosing(line string) bool {
	return StartsWithAny(line, "More:", "Left out:") && (strings.Contains(line, "ckpt") || strings.Contains(line, "workflow_checkpoint_load") || strings.Contains(line, "--budget"))
}

func isBriefHeading(line string) bool {
	switch line {
	case "## Goal", "## Rules", "## Decisions", "## Done", "## Failing", "## Next", "## Files", "## Notes", "## Conversation":
		return true
	}
	return false
}
