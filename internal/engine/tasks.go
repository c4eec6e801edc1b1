package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"ckpt/internal/notes/journal"
	"ckpt/internal/notes/tracker"
	"ckpt/internal/redact"
	"ckpt/internal/sys/atomicfile"
	"ckpt/internal/sys/textfile"
)

// TrackerRow is a task and the tracker that holds it.
type TrackerRow struct {
	tracker.Row
	File string `json:"file"`
}

// trackerFile is one of the project's trackers, or with no tree a file that the user named.
type trackerFile struct{ tree, name string }

func (f trackerFile) read() ([]byte, error) {
	if f.tree == "" {
		return textfile.ReadBytes(f.name)
	}
	return textfile.ReadInside(f.tree, f.name, textfile.MaxSize)
}

func (f trackerFile) rows() ([]tracker.Row, error) {
	data, err := f.read()
	if err != nil {
		return nil, fmt.Errorf("read the tracker: %w", err)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", f.name, err)
	}
	return tracker.Parse(redact.Printable(text)), nil
}

func (f trackerFile) write(data []byte) error {
	const mode = 0o644
	if f.tree == "" {
		return atomicfile.Update(f.name, data, mode)
	}
	return atomicfile.UpdateInside(f.tree, f.name, data, mode)
}

// trackers returns the named file, or else the project's trackers, the most recently changed first.
func (e *Engine) trackers(named string) []trackerFile {
	if named != "" {
		return []trackerFile{{name: named}}
	}
	var files []trackerFile
	for _, name := range journal.Trackers(e.Place.Tree, e.Config.Files) {
		files = append(files, trackerFile{e.Place.Tree, name})
	}
	return files
}

// TrackerRows returns the tasks of the named tracker, or of all the project's, in one phase or all.
func (e *Engine) TrackerRows(named, phase string) ([]TrackerRow, error) {
	var all []TrackerRow
	for _, file := range e.trackers(named) {
		rows, err := file.rows()
		if err != nil {
			return nil, err
		}
		for _, row := range tracker.InPhase(rows, phase) {
			all = append(all, e.cleanRow(row, file))
		}
	}
	return all, nil
}

func (e *Engine) cleanRow(row tracker.Row, file trackerFile) TrackerRow {
	for _, text := range []*string{&row.ID, &row.Title, &row.Phase, &row.Owner, &row.Output, &row.Notes} {
		*text = e.Clean(*text)
	}
	return TrackerRow{row, file.name}
}

// TaskEdit is a change to a tracker.
type TaskEdit struct {
	// File is the tracker; empty is the project's.
	File string
	// Task is the id or title of the row to update; empty adds a row.
	Task, Phase string
	Fields      tracker.Fields
}

// EditTask adds or updates one row of a tracker, and returns it. Parallel agents take turns.
func (e *Engine) EditTask(edit TaskEdit) (TrackerRow, error) {
	for column, text := range edit.Fields {
		edit.Fields[column] = e.Clean(text)
	}
	unlock, err := e.lockTrackers(edit.File)
	if err != nil {
		return TrackerRow{}, err
	}
	defer unlock()
	file, err := e.trackerFor(edit)
	if err != nil {
		return TrackerRow{}, err
	}
	data, err := file.read()
	if err != nil && (edit.Task != "" || !errors.Is(err, fs.ErrNotExist)) {
		return TrackerRow{}, fmt.Errorf("read the tracker: %w", err)
	}
	var row tracker.Row
	if edit.Task == "" {
		data, row, err = tracker.Add(data, e.Clean(edit.Phase), edit.Fields)
	} else {
		data, row, err = tracker.Update(data, edit.Task, edit.Phase, edit.Fields)
	}
	if err != nil {
		return TrackerRow{}, fmt.Errorf("%s: %w", file.name, err)
	}
	return e.cleanRow(row, file), file.write(data)
}

// trackerFor returns the only tracker that an edit can mean.
func (e *Engine) trackerFor(edit TaskEdit) (trackerFile, error) {
	files := e.trackers(edit.File)
	if len(files) > 1 && edit.Task != "" {
		files = slices.DeleteFunc(files, func(file trackerFile) bool {
			data, _ := file.read()
			_, _, err := tracker.Update(data, edit.Task, edit.Phase, nil)
			return errors.Is(err, tracker.ErrNoTask)
		})
	}
	plain := slices.IndexFunc(e.Config.Files.Trackers, func(glob string) bool { return !strings.ContainsAny(glob, "*?[") })
	switch {
	case len(files) == 1:
		return files[0], nil
	case len(files) > 1:
		return trackerFile{}, fmt.Errorf("the tracker could be %s or %s; name one with --file", files[0].name, files[1].name)
	case edit.Task != "":
		return trackerFile{}, fmt.Errorf("no tracker here has the task %.80q; `ckpt task list` shows the ids, and `ckpt task add` starts a tracker", edit.Task)
	case plain < 0:
		return trackerFile{}, errors.New("files.trackers names no file to create; name one with --file")
	}
	return trackerFile{e.Place.Tree, e.Config.Files.Trackers[plain]}, nil
}

// lockTrackers locks the work tree's folder itself, which leaves no file in the project and works in
// a sandbox that cannot write the store. Windows cannot lock a folder.
func (e *Engine) lockTrackers(named string) (unlock func(), err error) {
	folder := e.Place.Tree
	if _, inside := e.Location.Relative(named); named != "" && !inside {
		folder = filepath.Dir(named)
	}
	lock := flock.New(folder, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" {
		lock = flock.New(filepath.Join(os.TempDir(), "ckpt-trackers.lock"))
	}
	ctx, cancel := context.WithTimeout(context.Background(), e.LockTimeout)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("another `ckpt task` holds the tracker; try again")
	} else if err != nil {
		return nil, fmt.Errorf("lock the tracker: %w", err)
	}
	return func() { e.report(lock.Unlock()) }, nil
}
