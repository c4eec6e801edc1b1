package codex

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"ckpt/internal/harness/record"
	"ckpt/internal/session"
)

// claim settles who reports a call's work. It returns false if its output already has; otherwise
// drop takes the work off the call, or off the running script if the id is that of an inner call.
func (d *decoder) claim(callID string, drop func(*call)) bool {
	id := record.Hash(callID)
	if slices.Contains(d.Reported, id) {
		return false
	}
	for i, c := range slices.Backward(d.Calls) {
		if c.ID == id && c.Process != 0 {
			d.endProcess(c.Process)
			break
		}
		if c.ID == id || c.Script {
			drop(&d.Calls[i])
			break
		}
	}
	return true
}

// commandEnded decodes the typed record of a command.
func (d *decoder) commandEnded(callID string, ended record.Value) {
	if !d.claim(callID, func(c *call) { c.Commands = nil }) {
		return
	}
	var command, dir, output, exitCode, status record.Value
	for key, value := range ended.Members() {
		switch key {
		case "command":
			command = value
		case "cwd":
			dir = value
		case "process_id":
			d.endProcess(record.Value(strings.Trim(string(value), `"`)).Int())
		case "aggregated_output":
			output = value
		case "exit_code":
			exitCode = value
		case "status":
			status = value
		}
	}
	if status.Text() == "declined" {
		d.emit(session.Event{Kind: session.Rejection, Subject: commandLine(command)})
		return
	}
	record.NewCommand(commandLine(command), record.Resolve(d.Cwd, localPath(dir.Text()))).Finish(outcomeOf(string(exitCode)), output.Text, d.emit)
}

// localPath returns a folder that some releases give as a URL.
func localPath(dir string) string {
	escaped, isURL := strings.CutPrefix(dir, "file://")
	dir, err := url.PathUnescape(escaped)
	if !isURL || err != nil {
		return escaped
	}
	if len(dir) > len("/C:") && dir[2] == ':' {
		return dir[1:]
	}
	return dir
}

// toolEnded decodes the typed record of a call of an MCP tool. If it failed, the call's error says why, or else its result.
func (d *decoder) toolEnded(callID string, invocation, result, failure record.Value, succeeded bool) {
	// The changes of a script that is running are those of its patches, and stay.
	ownChanges := func(c *call) {
		if c.Tool {
			c.Changes = nil
		}
	}
	if !d.claim(callID, ownChanges) {
		return
	}
	tool := invocation.Member("tool").Text()
	if succeeded {
		d.edits(record.ToolChanges(tool, invocation.Member("arguments"), d.Cwd))
	} else if why := cmp.Or(failure.Text(), result.Member("content").Texts()); why != "" {
		d.emit(session.Event{Kind: session.ToolError, Subject: tool, Text: why})
	}
}

// patchEnded decodes the typed record of a patch.
func (d *decoder) patchEnded(callID string, ended record.Value) {
	if !d.claim(callID, func(c *call) { c.Changes = nil }) {
		return
	}
	var changes []record.Change
	for path, change := range ended.Member("changes").Members() {
		movedTo := change.Member("move_path").Text()
		changes = append(changes, record.Change{
			Path:    record.Resolve(d.Cwd, path),
			Deleted: movedTo != "" || change.Member("type").Text() == "delete",
		})
		if movedTo != "" {
			changes = append(changes, record.Change{Path: record.Resolve(d.Cwd, movedTo)})
		}
	}
	// The client writes them from a hash map.
	slices.SortStableFunc(changes, func(a, b record.Change) int { return strings.Compare(a.Path, b.Path) })
	switch status := ended.Member("status").Text(); {
	case status == "declined" && len(changes) > 0:
		d.emit(session.Event{Kind: session.Rejection, Subject: "apply_patch " + changes[0].Path})
	case status == "completed" || ended.Member("success").True():
		d.edits(changes)
	}
}
