package follow

import (
	"path/filepath"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/outline"
	"ckpt/internal/notes/tracker"
	"ckpt/internal/session/prose"
	"ckpt/internal/sys/textfile"
)

// The most that one reading of a file gives, newest first.
const (
	maxStated   = 1000
	maxUnmarked = 40
	// maxText is the length in bytes at which a statement is cut.
	maxText = 2000
)

// entry is one statement of a notes file, or one row of a tracker.
type entry struct {
	// key changes whenever the entry says something new.
	key  hash
	item checkpoint.Item
	task checkpoint.Task
}

// ReadThoughts returns what a notes file says, whether or not it changed.
func ReadThoughts(path string, clean func(string) string) ([]checkpoint.Item, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	var items []checkpoint.Item
	for _, e := range newest(noteEntries(filepath.Base(path), clean(text))) {
		items = append(items, e.item)
	}
	return items, nil
}

func noteEntries(source, text string) []entry {
	items := outline.Items(text)
	entries := make([]entry, len(items))
	for i, item := range items {
		entries[i].key = hashOf(string(item.Section), item.Text)
		item.Origin, item.Source, item.Text = checkpoint.FromFile, source, prose.Clip(item.Text, maxText)
		item.Score = float32(i+1) / float32(len(items))
		if item.Reason = "among the newest notes"; item.Explicit {
			item.Reason = "marked so by its writer"
		}
		entries[i].item = item
	}
	return entries
}

func trackerEntries(source, text string) []entry {
	rows := withoutNamesakes(tracker.Parse(text))
	entries := make([]entry, len(rows))
	for i, row := range rows {
		row.Title = prose.Clip(row.Title, maxText)
		if row.Notes != "" && (row.Status == checkpoint.Failed || row.Status == checkpoint.Blocked) {
			cause := prose.Clip(row.Title+": "+row.Notes, maxText)
			entries[i].item = checkpoint.Item{
				Section: checkpoint.Failing, Text: cause, Origin: checkpoint.FromFile, Layer: checkpoint.Important,
				Score: 1, Source: source, Reason: "the notes of a " + string(row.Status) + " task", Explicit: true,
			}
		}
		entries[i].key, entries[i].task = hashOf(row.ID, row.Title, string(row.Status), row.Notes), row.Task()
	}
	return entries
}

// withoutNamesakes leaves one of the tasks that have the same title and no id, such as "Write tests" in each
// phase: a session could not tell them apart. That is the first open one, if there is any.
func withoutNamesakes(rows []tracker.Row) []tracker.Row {
	chosen := map[string]tracker.Row{}
	for _, row := range rows {
		if earlier, found := chosen[row.Title]; row.ID == "" && (!found || isClosed(earlier.Status)) {
			chosen[row.Title] = row
		}
	}
	return slices.DeleteFunc(rows, func(row tracker.Row) bool { return row.ID == "" && chosen[row.Title].Line != row.Line })
}

func isClosed(status checkpoint.TaskStatus) bool {
	return status == checkpoint.Completed || status == checkpoint.Cancelled
}

// newest keeps the last entries of each sort, up to its limit, in their order and without repeats.
func newest(entries []entry) []entry {
	var kept []entry
	stated, unmarked := 0, 0
	repeated := map[hash]bool{}
	for _, e := range slices.Backward(entries) {
		count, limit := &unmarked, maxUnmarked
		if e.item.Explicit || e.task.Title != "" {
			count, limit = &stated, maxStated
		}
		if *count < limit && !repeated[e.key] {
			*count++
			repeated[e.key] = true
			kept = append(kept, e)
		}
	}
	slices.Reverse(kept)
	return kept
}

// finishedPhases returns the phases in which a fresh row was completed and no row is left open.
func finishedPhases(all, fresh []entry) []string {
	open := map[string]bool{"": true}
	for _, e := range all {
		if !isClosed(e.task.Status) {
			open[e.task.Phase] = true
		}
	}
	var phases []string
	for _, e := range fresh {
		if e.task.Status == checkpoint.Completed && !open[e.task.Phase] && !slices.Contains(phases, e.task.Phase) {
			phases = append(phases, e.task.Phase)
		}
	}
	return phases
}
