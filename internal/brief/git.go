package brief

import (
	"cmp"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/session"
	"ckpt/internal/wording"
)

// missingFromGit tells of edits since the last commit, and of a commit since the last push.
// It says nothing of a step that the session has never taken, which the user may prefer to take themselves.
func (d *distiller) missingFromGit() string {
	commits := d.Git.Commits
	if len(commits) == 0 {
		return ""
	}
	last := commits[len(commits)-1]
	var open []string
	if first := slices.IndexFunc(d.changed, func(f session.File) bool { return f.LastEdit > last.Edits }); first >= 0 {
		open = append(open, wording.Count(len(d.changed)-first, "file")+" edited since the last commit")
	}
	if d.Git.Pushes && !last.Pushed {
		open = append(open, strings.TrimSpace("commit "+last.ID)+" not pushed")
	}
	if len(open) == 0 {
		return ""
	}
	return capitalised(strings.Join(open, "; "))
}

// commits adds the commits of the last turn that made any. The log has those of earlier turns, and the merges before the last.
func (d *distiller) commits() {
	const latest, ageCost, turnCost = 0.8, 0.45, 0.2
	last := len(d.Git.Commits) - 1
	for i, c := range d.Git.Commits {
		if i < last && (c.Turn < d.Git.Commits[last].Turn || strings.HasPrefix(c.Subject, "Merge ")) {
			continue
		}
		turnsBetween := min(max(d.Turn.Number-c.Turn-1, 0), fewTurns)
		score := latest - ageCost*float32(last-i) - turnCost*float32(turnsBetween)
		if score >= scoreFloor && (c.Subject != "" || c.ID != "") {
			d.dropEchoes(c.ID)
			text := strings.TrimSuffix(strings.TrimSpace("Committed "+c.ID)+": "+c.Subject, ": ")
			d.addDone(text, inTurn("command", c.Turn), "a commit", score)
		}
	}
}

// branch adds the branch that the work is on, unless it is the usual one, and the pull request.
func (d *distiller) branch() {
	switch branch := cmp.Or(d.Git.Branch, d.Branch); branch {
	case "", "main", "master", "HEAD":
	default:
		if len(d.Files) > 0 {
			d.addDone("Work is on branch "+branch, "git", reasonBranch, scoreImportant)
		}
	}
	if d.Git.PullRequest != "" {
		d.addDone("Opened "+strings.TrimPrefix(d.Git.PullRequest, "https://"), "command", "a pull request", scoreLikely)
	}
}

// dropEchoes removes the agent's short reports of a commit, which say no more than git's own words.
func (d *distiller) dropEchoes(id string) {
	const shortID, shortReport = 7, 100
	if len(id) < shortID {
		return
	}
	d.items = slices.DeleteFunc(d.items, func(i checkpoint.Item) bool {
		report := i.Section == checkpoint.Done && i.Origin == checkpoint.FromAgent && !i.Stated && i.Layer != checkpoint.Critical
		return report && len(i.Text) <= shortReport && strings.Contains(i.Text, id[:shortID])
	})
}
