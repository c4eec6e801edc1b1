package brief

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
	"ckpt/internal/wording"
)

const (
	mostFiles   = 80
	deletedMark = " (deleted)"
)

// files adds the changed files, the latest first, in place of any inherited line for the same file.
func (d *distiller) files() {
	changed := d.changed[max(len(d.changed)-mostFiles, 0):]
	d.items = slices.DeleteFunc(d.items, func(i checkpoint.Item) bool {
		return i.Section == checkpoint.Files && !i.Pinned &&
			slices.ContainsFunc(changed, func(f session.File) bool { return f.Path == strings.TrimSuffix(i.Text, deletedMark) })
	})
	for i, f := range slices.Backward(changed) {
		item := checkpoint.Item{
			Section: checkpoint.Files, Text: f.Path, Origin: checkpoint.FromTool, Score: d.fileScore(&f, len(changed)-i),
			Source: inTurn("edit", f.LastTurn), Reason: "changed by " + wording.Count(f.Changes, "edit"),
		}
		if f.Deleted {
			item.Text += deletedMark
		}
		d.add(item)
	}
}

// fileScore favours recent and often edited files. The latest has place 1.
func (d *distiller) fileScore(f *session.File, place int) float32 {
	const latest, placeCost, changeGain, manyChanges = 1.6, 0.5, 0.8, 8
	const thisTurnGain, sideEffectCost = 0.5, 0.6
	score := latest - placeCost*log(place) + changeGain*log(min(f.Changes, manyChanges))
	if f.LastTurn == d.Turn.Number {
		score += thisTurnGain
	}
	if isSideEffect(f) {
		score -= sideEffectCost
	}
	return rounded(score)
}

// isSideEffect recognises deletions, tests and documents, which mostly follow from a change made elsewhere.
func isSideEffect(f *session.File) bool {
	return f.Deleted || strings.Contains(f.Path, "test") || strings.Contains(f.Path, ".spec.") || strings.Contains(f.Path, ".md")
}

// changedFiles returns the files with paths relative to the tree. Beside files of the tree, temporary ones do not count.
func (d *distiller) changedFiles() []session.File {
	files, anyInside := slices.Clone(d.Files), false
	// The session's own folder may reach the tree through a link.
	roots := []string{d.root(), strings.ReplaceAll(d.Dir, `\`, "/") + "/"}
	for i := range files {
		for _, root := range roots {
			if rest, inside := strings.CutPrefix(files[i].Path, root); inside && len(root) > 1 {
				files[i].Path, anyInside = rest, true
				break
			}
		}
	}
	return slices.DeleteFunc(files, func(f session.File) bool { return anyInside && isScratch(f.Path) })
}

// isScratch recognises, by their absolute paths, temporary files and the agent's own.
func isScratch(name string) bool {
	absolute := strings.HasPrefix(name, "/") || strings.Index(name, ":/") == 1
	folders := []string{"/tmp/", "/var/folders/", "/Temp/", "/.claude/", "/.codex/", "/.gemini/"}
	return absolute && slices.ContainsFunc(folders, func(folder string) bool { return strings.Contains(name, folder) })
}

// root returns the tree's path with forward slashes, and one at its end. It is "/" if no folder is known.
func (d *distiller) root() string {
	return strings.TrimSuffix(strings.ReplaceAll(cmp.Or(d.tree, d.Dir), `\`, "/"), "/") + "/"
}

func (d *distiller) shortenPaths(text string) string {
	if root := d.root(); len(root) > 1 {
		text = strings.ReplaceAll(text, root, "")
	}
	return text
}
