package brief

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
	"ckpt/internal/session/prose"
	"ckpt/internal/sys/wording"
)

const mostFiles = 80

// Tree is where a session works.
type Tree struct {
	// Root is the work tree, or empty for the session's own folder.
	Root string
	// AgentFolders names the folders outside it that hold the clients' own files.
	AgentFolders []string
}

// changedFile is a file as a brief shows it.
type changedFile struct {
	*session.File
	name  string
	score float32
}

// files adds the changed files, the latest first, in place of any inherited line for the same file.
func (d *distiller) files(changed []changedFile) {
	changed = changed[max(len(changed)-mostFiles, 0):]
	d.items = slices.DeleteFunc(d.items, func(i checkpoint.Item) bool {
		return i.Section == checkpoint.Files && !i.Pinned &&
			slices.ContainsFunc(changed, func(f changedFile) bool { return f.name == i.Text || checkpoint.KeyOf(f.name) == i.Key })
	})
	if d.Modifier != "" && d.ModifierTurn == d.Turn.Number {
		text := "`" + prose.Clip(d.shortenPaths(d.Modifier), stepBytes) + "` may have changed files that are not listed"
		d.addEvent(checkpoint.Done, checkpoint.KindTurn, text, "it does not name what it changes", scoreOften-float32(min(len(changed), 2)))
	}
	for _, f := range slices.Backward(changed) {
		item := checkpoint.Item{
			Section: checkpoint.Files, Kind: checkpoint.KindFile, Text: f.name, Origin: checkpoint.FromTool, Score: f.score - session.Cost(f.name),
			Turn: f.LastTurn, Source: inTurn("edit", f.LastTurn), Reason: "changed by " + wording.Count(f.Changes, "edit"),
		}
		if f.Deleted {
			item.Text, item.Key = f.name+checkpoint.DeletedMark, checkpoint.KeyOf(f.name)
		}
		d.add(item)
	}
}

// changedFiles returns the files with paths relative to the tree, the latest change last.
// Beside files of the tree, temporary ones do not count.
func (d *distiller) changedFiles(scores []float32) []changedFile {
	files, anyInside := make([]changedFile, len(d.Files)), false
	// The session's own folder may reach the tree through a link.
	roots := []string{d.root(), strings.ReplaceAll(d.Dir, `\`, "/") + "/"}
	for i := range files {
		files[i] = changedFile{&d.Files[i], d.Files[i].Path, scores[i]}
		for _, root := range roots {
			if rest, inside := strings.CutPrefix(files[i].Path, root); inside && len(root) > 1 {
				files[i].name, anyInside = rest, true
				break
			}
		}
	}
	return slices.DeleteFunc(files, func(f changedFile) bool { return anyInside && d.tree.isScratch(f.name) })
}

// isScratch recognises, by their absolute paths, temporary files and the agent's own.
func (t Tree) isScratch(name string) bool {
	absolute := strings.HasPrefix(name, "/") || strings.Index(name, ":/") == 1
	folders := append([]string{"tmp", "var/folders", "Temp"}, t.AgentFolders...)
	return absolute && slices.ContainsFunc(folders, func(folder string) bool { return strings.Contains(name, "/"+folder+"/") })
}

// root returns the tree's path with forward slashes, and one at its end. It is "/" if no folder is known.
func (d *distiller) root() string {
	return strings.TrimSuffix(strings.ReplaceAll(cmp.Or(d.tree.Root, d.Dir), `\`, "/"), "/") + "/"
}

func (d *distiller) shortenPaths(text string) string {
	if root := d.root(); len(root) > 1 {
		text = strings.ReplaceAll(text, root, "")
	}
	return text
}
