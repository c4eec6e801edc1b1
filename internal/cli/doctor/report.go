package doctor

import (
	"fmt"
	"strings"
)

// Level is how a check came out.
type Level string

// A Warning leaves ckpt working, at least in part. A Failure does not.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Failure Level = "failure"
)

// Check is one finding.
type Check struct {
	Area   string `json:"area"`
	Level  Level  `json:"level"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

// Report is all findings. OK says that none is a Failure.
type Report struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

// Describe never cuts a line to the terminal, because paths and remedies are needed whole.
func (r Report) Describe() string {
	marks := map[Level]string{OK: "ok", Warning: "warn", Failure: "FAIL"}
	width := 0
	for _, check := range r.Checks {
		width = max(width, len(check.Area))
	}
	var text strings.Builder
	for _, check := range r.Checks {
		fmt.Fprintf(&text, "%-4s  %-*s  %s\n", marks[check.Level], width, check.Area, strings.ReplaceAll(check.Detail, "\n", "; "))
		if check.Remedy != "" {
			fmt.Fprintf(&text, "%-4s  %-*s  -> %s\n", "", width, "", check.Remedy)
		}
	}
	return text.String()
}
