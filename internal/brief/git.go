package brief

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
	"ckpt/internal/sys/wording"
)

// missingFromGit tells of edits since the last commit, and of a commit since the last push.
// It says nothing of a step that the session has never taken, which the user may prefer to take themselves.
func (d *distiller) missingFromGit(changed []changedFile) string {
	commits := d.Git.Commits
	if len(commits) == 0 {
		return ""
	}
	last := commits[len(commits)-1]
	var open []string
	if first := slices.IndexFunc(changed, func(f changedFile) bool { return f.LastEdit > last.Edits }); first >= 0 {
		open = append(open, wording.Count(len(changed)-first, "file")+" edited since the last commit")
	}
	if d.Git.Pushes && !last.Pushed {
		open = append(open, strings.TrimSpace("commit "+last.ID)+" not pushed")
	}
	if len(open) == 0 {
		return ""
	}
	return capitalised(strings.Join(open, "; "))
}

// commits adds the session's latest commits, and the push that followed them.
func (d *distiller) commits() {
	const olderCost, turnCost = 0.6, 0.3
	for i, c := range d.Git.Commits {
		score := scoreOften - olderCost*float32(len(d.Git.Commits)-1-i) - turnCost*float32(min(d.Turn.Number-c.Turn, maxTurnsCounted))
		if score >= scoreFloor && (c.Subject != "" || c.ID != "") {
			text := strings.TrimSuffix(strings.TrimSpace("Committed "+c.ID)+": "+c.Subject, ": ")
			d.addEvent(checkpoint.Done, checkpoint.KindCommit, text, "a commit", score-session.Cost(text))
		}
	}
	if d.Git.Push != "" {
		text := "Pushed, with `" + d.shortenPaths(d.Git.Push) + "`"
		score := scoreLikely - turnCost*float32(min(max(d.Turn.Number-d.Git.PushTurn, 0), maxTurnsCounted))
		d.addEvent(checkpoint.Done, checkpoint.KindPush, text, "a push that no commit has followed", score-session.Cost(text))
	}
}

// branch adds the branch that the work is on, unless it is the usual one, and the pull request.
func (d *distiller) branch() {
	switch branch := cmp.Or(d.Git.Branch, d.Branch); branch {
	case "", "main", "master", "HEAD":
	default:
		if len(d.Files) > 0 {
			d.addEvent(checkpoint.Done, checkpoint.KindBranch, "Work is on branch "+branch, "the latest branch that the session was seen on", scoreOften)
		}
	}
	if address := d.Git.PullRequest; address != "" {
		d.addEvent(checkpoint.Done, checkpoint.KindCommit, "Opened "+strings.TrimPrefix(address, "https://"), "a pull request", scoreOften)
	}
}
