package record

import (
	"path"
	"strings"
	"unicode"
)

// ToolChanges lists the files that a call of an MCP tool changes. Servers share no names, so it goes
// by shape: a name with a verb that writes, and an input with the path of a local file. The changes
// share no memory with the input.
func ToolChanges(tool string, input Value, dir string) []Change {
	action, onFiles := readToolName(tool)
	if action == toolReads {
		return nil
	}
	var file, target string
	for key, value := range input.Members() {
		switch strings.ToLower(strings.ReplaceAll(key, "_", "")) {
		case "path", "filepath", "file", "filename", "relativepath", "absolutepath", "pathinproject", "targetfile", "notebookpath", "source", "sourcepath", "oldpath":
			if text := value.Text(); file == "" || key != "source" {
				file = text
			}
		case "destination", "destinationpath", "newpath":
			target = value.Text()
		case "owner", "repo", "repository", "repositoryfullname", "projectid", "branch", "bucket", "url", "host":
			return nil
		case "dryrun":
			if value.True() {
				return nil
			}
		}
	}
	if file == "" || strings.Contains(file, "\n") || strings.Contains(file, "://") || !onFiles && path.Ext(file) == "" {
		return nil
	}
	var changes []Change
	add := func(name string, deleted bool) {
		if name = Resolve(dir, name); !isScratch(name, dir) {
			changes = append(changes, Change{Path: strings.Clone(name), Deleted: deleted})
		}
	}
	if target == "" {
		add(file, action == toolDeletes && onFiles)
		return changes
	}
	if action == toolMoves {
		add(file, true)
	}
	add(target, false)
	return changes
}

type toolAction uint8

const (
	toolReads toolAction = iota
	toolWrites
	toolMoves
	toolDeletes
)

// readToolName returns what a name such as "mcp__fs__edit_file" or "replaceText" says that the tool
// does, and whether it says so of whole files.
func readToolName(tool string) (action toolAction, onFiles bool) {
	if server := strings.LastIndex(tool, "__"); server >= 0 {
		tool = tool[server+len("__"):]
	}
	var spaced strings.Builder
	for _, r := range tool {
		if unicode.IsUpper(r) || !unicode.IsLetter(r) {
			spaced.WriteByte(' ')
		}
		if unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	inPart := false
	for word := range strings.FieldsSeq(spaced.String()) {
		switch word {
		case "write", "edit", "create", "replace", "insert", "append", "patch", "update", "apply", "save", "modify", "copy", "reformat":
			action = max(action, toolWrites)
		case "move", "rename":
			action = toolMoves
		case "delete", "remove", "rm":
			action = toolDeletes
		case "file", "files":
			onFiles = true
		case "lines", "line", "symbol", "text", "cell":
			inPart = true
		case "get", "read", "list", "preview", "directory", "dir", "folder", "memory", "issue", "comment", "review", "screenshot", "upload", "breakpoint":
			return toolReads, false
		}
	}
	return action, onFiles && !inPart
}
