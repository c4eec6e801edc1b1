package claude

import (
	"fmt"
	"slices"
	"strings"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

func (d *decoder) shellSuccess(c call, output record.Value) {
	result := d.row.toolResult
	outcome, hint := session.Succeeded, result.Member("staleReadFileStateHint").Text()
	if result.Member("interrupted").True() {
		outcome = session.Interrupted
	}
	background := announcedID(output, "Command running in background with ID: ")
	if id := result.Member("backgroundTaskId"); id.Present() {
		background = id.Text()
	}
	if background != "" {
		d.startJob(job{ID: background, Call: c.ID, Kind: backgroundCommand, Command: c.Command}, c.Command.Line)
		return
	}
	d.hintedEdits(hint)
	c.Command.Finish(outcome, func() string { return shellText(strings.TrimSuffix(output.Texts(), hint)) }, d.emit)
}

func shellText(output string) string {
	if output == "(Bash completed with no output)" {
		return ""
	}
	if strings.HasPrefix(output, "<persisted-output>") {
		_, preview, _ := strings.Cut(record.Inner(output, "persisted-output"), "\nPreview")
		_, output, _ = strings.Cut(preview, "\n")
	}
	return strings.TrimSpace(record.WithoutElements(output, []string{"system-reminder"}))
}

// hintedEdits reports the files that the client saw a shell command change.
func (d *decoder) hintedEdits(hint string) {
	_, names, _ := strings.Cut(hint, "previously read: ")
	names, _, found := strings.Cut(names, ". Call Read")
	if !found {
		return
	}
	for name := range strings.SplitSeq(names, ", ") {
		name, _, _ = strings.Cut(name, " and ")
		d.emit(record.Change{Path: record.Resolve(d.row.cwd.Text(), name)}.Event())
	}
}

func (d *decoder) failure(c call, output string) {
	stopped := d.row.callEnded.Text() == "stopped_during_run" || strings.HasPrefix(output, "[Request interrupted")
	switch {
	case !stopped && d.userRejected(output):
		subject := c.Tool
		if isShell(c.Tool) || c.Changes != nil {
			subject = strings.TrimSpace(subject + " " + c.Subject + c.Command.Line)
		}
		d.emit(session.Event{Kind: session.Rejection, Subject: subject, Text: rejectionReason(output)})
	case record.StartsWithAny(c.Tool, "mcp__", "Web") && !stopped && !neverRan(output):
		d.emit(session.Event{Kind: session.ToolError, Subject: c.Tool, Text: output})
	case !isShell(c.Tool):
		if strings.Contains(output, "No task found") || strings.Contains(output, "No shell found") || strings.Contains(output, " is not running") {
			d.endJobs(named(c.Subject))
		}
	case stopped:
		c.Command.Finish(session.Interrupted, record.NoOutput, d.emit)
	case d.row.denial.Present() || neverRan(output):
	default:
		c.Command.Finish(session.Failed, func() string { return shellText(withoutExitCode(output)) }, d.emit)
	}
}

// userRejected trusts the wording only from releases that have no field for it: a tool can print it too.
func (d *decoder) userRejected(output string) bool {
	if d.row.denial.Present() {
		return d.row.denial.Text() == "user-rejected"
	}
	if !strings.HasPrefix(output, "The user doesn't want to ") {
		return false
	}
	var release [3]int
	_, _ = fmt.Sscanf(d.row.version.Text(), "%d.%d.%d", &release[0], &release[1], &release[2]) // No version is an old one.
	return slices.Compare(release[:], []int{2, 1, 358}) < 0
}

func rejectionReason(output string) string {
	for _, lead := range []string{"the user said:", "reason for the rejection:"} {
		if _, reason, found := strings.Cut(output, lead); found {
			reason, _, _ = strings.Cut(reason, "\n\nNote: The user's next message")
			return typed([]string{reason})
		}
	}
	return ""
}

// neverRan recognises a command that the client, a hook or a permission rule refused.
func neverRan(output string) bool {
	return record.StartsWithAny(output, "<tool_use_error>", "PreToolUse:", "Permission to use ", "Permission for this ", "This command requires approval")
}

func withoutExitCode(output string) string {
	if strings.HasPrefix(output, "Exit code ") {
		_, output, _ = strings.Cut(output, "\n")
	}
	return output
}
