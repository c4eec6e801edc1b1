package outline

import (
	"strings"
	"time"
)

// cutTime takes off a leading time stamp in brackets, which would hide a prefix behind it.
func cutTime(text string) string {
	stamp, rest, found := strings.Cut(text, "] ")
	if found && strings.HasPrefix(stamp, "[") && len(stamp) > len("[0:0") && strings.Trim(stamp, "[0123456789:-TZ+. ") == "" {
		return rest
	}
	return text
}

// dateIn returns the first date in a heading, with its time if it has one, in a form that sorts.
func dateIn(text string) string {
	for i := 0; i+len(time.DateOnly) <= len(text); i++ {
		if text[i+4] != '-' {
			continue
		}
		if _, err := time.Parse(time.DateOnly, text[i:i+len(time.DateOnly)]); err == nil {
			rest := strings.Replace(text[i:], "T", " ", 1)
			return strings.TrimSpace(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789-: "))])
		}
	}
	return ""
}
