package record

import (
	"strings"
)

const (
	briefTitle   = "# Checkpoint"
	noticePrefix = "ckpt:"
)

// WithoutOwn removes ckpt's briefs, pointers and notices, so that they are never stored again.
func WithoutOwn(text string) string {
	if !strings.Contains(text, briefTitle) && !strings.Contains(text, noticePrefix) {
		return text
	}
	lines := strings.SplitAfter(text, "\n")
	var kept strings.Builder
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		switch {
		case line == briefTitle || strings.HasPrefix(line, briefTitle+" "):
			i += briefLength(lines[i+1:])
		case !strings.HasPrefix(line, noticePrefix):
			kept.WriteString(lines[i])
		}
	}
	return kept.String()
}

// briefLength returns how many of the lines after a brief's title belong to it: its notices, its
// sections and the closing line. A user may have typed a request below one that they pasted.
func briefLength(lines []string) int {
	const maxNotices = 12
	length, inSection := 0, false
	for i, line := range lines {
		line = strings.TrimSpace(line)
		switch {
		case isBriefHeading(line):
			length, inSection = i+1, true
		case inSection && strings.HasPrefix(line, "- "):
			length = i + 1
		case line == "":
		case inSection && strings.Contains(line, "ckpt "):
			return i + 1
		case inSection || i >= maxNotices:
			return length
		}
	}
	return length
}

func isBriefHeading(line string) bool {
	switch line {
	case "## Goal", "## Rules", "## Decisions", "## Done", "## Failing", "## Next", "## Files", "## Notes":
		return true
	}
	return false
}
