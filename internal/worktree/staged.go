package worktree

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Addition is a run of lines that the next commit would add.
type Addition struct {
	Path string
	Line int
	Text string
}

// Staged returns what the index adds to HEAD. Attributes cannot hide a file from it.
func (r *Repo) Staged(ctx context.Context) ([]Addition, error) {
	patch, err := r.Git(ctx, "", "diff", "--cached", "--unified=0", "--inter-hunk-context=0", "--find-renames", "--text",
		"--no-prefix", "--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules")
	var additions []Addition
	// No line of a hunk starts with "diff" or "@@", since each has a sign before it.
	for file := range strings.SplitSeq(patch, "\ndiff --git ") {
		hunks := strings.Split(file, "\n@@ ")
		_, name, _ := strings.Cut(hunks[0], "\n+++ ")
		if name = strings.TrimSuffix(name, "\t"); strings.HasPrefix(name, `"`) {
			name, _ = strconv.Unquote(name)
		}
		for _, hunk := range hunks[1:] {
			additions = append(additions, added(name, hunk))
		}
	}
	return slices.DeleteFunc(additions, func(a Addition) bool { return a.Text == "" }), err
}

func added(name, hunk string) Addition {
	addition := Addition{Path: name}
	header, body, _ := strings.Cut(hunk, "\n")
	_, position, _ := strings.Cut(header, "+")
	_, _ = fmt.Sscanf(position, "%d", &addition.Line) // git always writes it
	var text strings.Builder
	for line := range strings.Lines(body) {
		if line[0] == '+' {
			text.WriteString(line[1:])
		}
	}
	addition.Text = strings.TrimSuffix(text.String(), "\n")
	return addition
}
