package worktree

import (
	"io"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Move is an entry of a reflog. Reading those starts no process; where git keeps none as files, there are no moves.
type Move struct {
	// From is empty if the ref did not exist before.
	From, To string
	// At is in whole seconds.
	At     time.Time
	action string
}

// NotBefore reports whether a move can have followed a moment.
func (m Move) NotBefore(moment time.Time) bool { return m.At.Unix() >= moment.Unix() }

func (m Move) commits() bool { return strings.HasPrefix(m.action, "commit") }

// moves yields the entries of a reflog, oldest first.
func moves(log string) iter.Seq[Move] {
	return func(yield func(Move) bool) {
		for line := range strings.Lines(log) {
			// "OLD NEW name <mail> seconds zone\taction: message"
			head, action, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
			words := strings.Fields(head)
			if len(words) < 4 || ObjectID(words[0]) == "" { // A log's end may start within a line.
				continue
			}
			seconds, _ := strconv.ParseInt(words[len(words)-2], 10, 64)
			move := Move{From: words[0], To: words[1], At: time.Unix(seconds, 0), action: action}
			if strings.Trim(move.From, "0") == "" {
				move.From = ""
			}
			if !yield(move) {
				return
			}
		}
	}
}

// RewroteAt reports whether git itself was replacing the work tree's files at that time: in a checkout,
// pull, merge, rebase or reset.
func (l Location) RewroteAt(when time.Time) bool {
	const slack = 2 * time.Second // Git logs a move once it has written the files.
	for move := range moves(l.reflog("HEAD", when)) {
		if move.From != move.To && !move.commits() && move.NotBefore(when) && !move.At.After(when.Add(slack)) {
			return true
		}
	}
	return false
}

// Commit is a move that made a commit.
type Commit struct {
	Move
	// Branch is set if it was made in this work tree, on a branch that was checked out since the moment and still exists.
	Branch string
	// Stashes are those made between the moment and it, and not dropped.
	Stashes []string
}

// CommitsSince returns the commits made on a branch since a moment, oldest first; for "HEAD", those made in this work tree.
func (l Location) CommitsSince(branch string, moment time.Time) (commits []Commit) {
	if branch != "HEAD" {
		branch = "refs/heads/" + branch
	}
	checkedOut := ""
	for move := range moves(l.reflog(branch, moment)) {
		if !move.NotBefore(moment) {
			continue
		}
		if names, found := strings.CutPrefix(move.action, "checkout: moving from "); found {
			if _, checkedOut, _ = strings.Cut(names, " to "); l.Tip(checkedOut) == "" {
				checkedOut = ""
			}
		} else if move.commits() {
			commits = append(commits, Commit{Move: move, Branch: checkedOut})
		}
	}
	if len(commits) == 0 {
		return nil
	}
	for stash := range moves(l.reflog("refs/stash", moment)) {
		for i := range commits {
			if stash.NotBefore(moment) && commits[i].NotBefore(stash.At) {
				commits[i].Stashes = append(commits[i].Stashes, stash.To)
			}
		}
	}
	return commits
}

// reflog returns a ref's latest entries, unless there has been none since a moment.
func (l Location) reflog(ref string, since time.Time) string {
	const latest = 64 << 10
	if l.GitDir == "" || !filepath.IsLocal(ref) {
		return ""
	}
	dir := l.GitDir
	if ref != "HEAD" {
		dir = l.CommonDir()
	}
	path := filepath.Join(dir, "logs", ref)
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.ModTime().Before(since) {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, max(info.Size()-latest, 0), latest))
	return string(data)
}
