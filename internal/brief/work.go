package brief

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/prose"
	"ckpt/internal/session"
	"ckpt/internal/wording"
)

const stepBytes = 60

// The reasons of the lines that describe a state, which a later session may find changed.
const (
	reasonTurn   = "how far the last turn got"
	reasonGit    = "no commit or push of this session covers it"
	reasonBranch = "the latest branch that the session was seen on"
	reasonCheck  = "the latest check, with no edit since"
)

// progress says how far the last turn got, and what git does not have yet.
func (d *distiller) progress() {
	state := func(text, reason string, score float32) {
		d.add(checkpoint.Item{Section: checkpoint.Next, Text: text, Origin: checkpoint.FromTool, Score: score, Source: inTurn("steps", d.Turn.Number), Reason: reason})
	}
	if text := d.lastTurn(); text != "" {
		state(text, reasonTurn, scoreState)
	}
	commits := d.Git.Commits
	if len(commits) == 0 {
		return
	}
	last := commits[len(commits)-1]
	var open []string
	if first := slices.IndexFunc(d.changed, func(f session.File) bool { return f.LastEdit > last.Edits }); first >= 0 {
		open = append(open, wording.Count(len(d.changed)-first, "file")+" edited since the last commit")
	}
	if d.Git.Pushes && !last.Pushed {
		open = append(open, strings.TrimSpace("commit "+last.ID)+" not pushed")
	}
	if len(open) > 0 {
		text := strings.Join(open, "; ")
		state(strings.ToUpper(text[:1])+text[1:], reasonGit, scoreLikely)
	}
}

// idle says, if nothing else is next, that the goal has had its answer and is not to be begun again.
func (d *distiller) idle() {
	if d.Turn.Stage == session.Finished && !slices.ContainsFunc(d.items, func(i checkpoint.Item) bool { return i.Section == checkpoint.Next }) {
		d.add(checkpoint.Item{
			Section: checkpoint.Next, Text: "The last turn ran to its end.", Origin: checkpoint.FromTool,
			Score: scoreLikely, Source: inTurn("steps", d.Turn.Number), Reason: reasonTurn,
		})
	}
}

func (d *distiller) lastTurn() string {
	t := d.Turn
	if t.Number == 0 || t.Stage == session.Finished {
		return ""
	}
	text := "The turn is unfinished"
	if t.Stage == session.Stopped {
		text = "The turn was interrupted"
	}
	switch step := prose.Clip(d.shortenPaths(t.LastStep), stepBytes); {
	case t.Declined:
		return text + ": the user refused `" + step + "`."
	case step == "":
		return text + ", with no edits so far."
	case t.Edited:
		return text + ", after editing " + path.Base(t.LastStep) + "."
	default:
		return text + ", after running `" + step + "`."
	}
}

// failures adds the commands that failed and have not passed since.
func (d *distiller) failures() {
	const shown = 3
	added := 0
	for _, f := range slices.Backward(d.Failures) {
		if added == shown || !d.stillFails(&f) {
			continue
		}
		item := checkpoint.Item{
			Section: checkpoint.Failing, Text: "`" + d.shortenPaths(f.Command) + "` fails", Origin: checkpoint.FromTool,
			Score: scoreLikely, Source: inTurn("command", f.Turn), Reason: "it failed and has not passed since",
		}
		if f.Edits < d.Progress.Edits {
			item.Text = strings.TrimSuffix(item.Text, "s") + "ed, not rerun since later edits"
		} else if added == 0 && f.Kind.IsCheck() {
			item.Layer, item.Score = checkpoint.Critical, scoreState
		}
		if f.Error != "" {
			item.Text += ": " + d.shortenPaths(f.Error)
		}
		d.add(item)
		added++
	}
}

// stillFails lets a failure that was never rerun lapse once the work has moved on.
func (d *distiller) stillFails(f *session.Failure) bool {
	age := d.Turn.Number - f.Turn
	committed := len(d.Git.Commits) > 0 && d.Git.Commits[len(d.Git.Commits)-1].Edits > f.Edits
	if !f.Open() || d.Settled(f.Edits) && (age > 1 || committed) {
		return false
	}
	return f.Kind.IsCheck() || age == 0 || age == 1 && d.Turn.Commands == 0
}

// commits adds the latest commits, the branch, the pull request, and the latest check if it passed and still holds.
func (d *distiller) commits() {
	const latest, ageCost, turnCost = 0.8, 0.45, 0.2
	done := func(text, source, reason string, score float32) {
		d.add(checkpoint.Item{Section: checkpoint.Done, Text: text, Origin: checkpoint.FromTool, Score: rounded(score), Source: source, Reason: reason})
	}
	for i, c := range d.Git.Commits {
		later := len(d.Git.Commits) - 1 - i
		score := latest - ageCost*float32(later) - turnCost*float32(min(max(d.Turn.Number-c.Turn-1, 0), fewTurns))
		if later > 0 && (c.Turn < d.Git.Commits[i+later].Turn || strings.HasPrefix(c.Subject, "Merge ")) { // The log has it.
			continue
		}
		if score >= scoreFloor && (c.Subject != "" || c.ID != "") {
			d.dropEchoes(c.ID)
			done(strings.TrimSuffix(strings.TrimSpace("Committed "+c.ID)+": "+c.Subject, ": "), inTurn("command", c.Turn), "a commit", score)
		}
	}
	if branch := cmp.Or(d.Git.Branch, d.Branch); branch != "" && branch != "main" && branch != "master" && branch != "HEAD" && len(d.Files) > 0 {
		done("Work is on branch "+branch, "git", reasonBranch, scoreImportant)
	}
	if d.Git.PullRequest != "" {
		done("Opened "+strings.TrimPrefix(d.Git.PullRequest, "https://"), "command", "a pull request", scoreLikely)
	}
	if check := d.LastCheck(); check != nil && check.Passed && !check.EditedSince {
		done("`"+d.shortenPaths(check.Command)+"` passes", "command", reasonCheck, scoreImportant)
	}
}

// dropEchoes removes the agent's short reports of a commit, which say no more than git's own words.
func (d *distiller) dropEchoes(id string) {
	const shortID, shortReport = 7, 100
	d.items = slices.DeleteFunc(d.items, func(i checkpoint.Item) bool {
		return len(id) >= shortID && i.Section == checkpoint.Done && i.Origin == checkpoint.FromAgent && !i.Stated && i.Layer != checkpoint.Critical &&
			len(i.Text) <= shortReport && strings.Contains(i.Text, id[:shortID])
	})
}
