package snapshot

import (
	"fmt"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/worktree"
)

// DescribeChanges returns a line for each change, with a word for its kind.
func DescribeChanges(changes []Change, added, modified, deleted string) string {
	var text strings.Builder
	words := map[Kind]string{Added: added, Modified: modified, Deleted: deleted}
	for _, change := range changes {
		word := words[change.Kind]
		if change.Merged {
			word = "merge"
		}
		fmt.Fprintf(&text, "  %-9s  %s\n", word, worktree.ShowPath(change.Path))
	}
	return text.String()
}

// DescribeFiles returns a heading and a line for each file, or nothing if there is none.
func DescribeFiles(heading string, files []checkpoint.LeftOut) string {
	if len(files) == 0 {
		return ""
	}
	var text strings.Builder
	for _, file := range files {
		fmt.Fprintf(&text, "  %s (%s)\n", worktree.ShowPath(file.Path), worktree.ShowPath(file.Reason))
	}
	return heading + "\n" + text.String()
}
