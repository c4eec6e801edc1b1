package install

import (
	"fmt"
	"strings"
)

// Outcome is what a plan does to one client.
type Outcome struct {
	Title string
	// Changes is empty if the settings are already as wanted.
	Changes []Change
	// Notes name the things of the user's own that stand in the way.
	Notes  []string
	Advice string
	// Unattended says that the client is set to run the harness.UnattendedTools without asking.
	Unattended bool
}

// Change is an edit of one part of one file.
type Change struct {
	Path string
	// Part is "hooks", "MCP server", "tool rules" or "skill".
	Part string
}

// Describe lists the changes, each after verb, and the notes.
func (o Outcome) Describe(verb string) string {
	var text strings.Builder
	text.WriteString(o.Title + "\n")
	for _, change := range o.Changes {
		fmt.Fprintf(&text, "  %s %-10s  %s\n", verb, change.Part, change.Path)
	}
	if len(o.Changes)+len(o.Notes) == 0 {
		text.WriteString("  up to date\n")
	}
	for _, note := range o.Notes {
		text.WriteString("  " + note + ".\n")
	}
	return text.String()
}

// DescribeUse says what the user has to know once ckpt is installed.
func (o Outcome) DescribeUse() (text string) {
	if o.Unattended {
		text = "  The agent is allowed to recall, list, load and save without asking. Pinning still asks.\n"
	}
	if o.Advice != "" {
		text += "  " + o.Advice + "\n"
	}
	return text
}
