// Package tasks reads and edits the project's task trackers.
package tasks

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

	"ckpt/internal/engine/workspace"
	"ckpt/internal/notes/follow"
	"ckpt/internal/notes/tracker"
	"ckpt/internal/sys/atomicfile"
	"ckpt/internal/sys/printable"
	"ckpt/internal/sys/textfile"
)

// Row is a task and the tracker that holds it.
type Row struct {
	tracker.Row
	File string `json:"file"`
}

// File is one of the project's trackers, or with no tree a file that the user named.
type File struct{ tree, Name string }

func (f File) read() ([]byte, error) {
	if f.tree == "" {
		return textfile.ReadBytes(f.Name)
	}
	return textfile.ReadInside(f.tree, f.Name, textfile.MaxSize)
}

// Rows reads the file's tasks.
func (f File) Rows() ([]tracker.Row, error) {
	data, err := f.read()
	if err != nil {
		return nil, fmt.Errorf("read the tracker: %w", err)
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", f.Name, err)
	}
	return tracker.Parse(printable.Text(text)), nil
}

func (f File) write(data []byte) error {
	const mode = 0o644
	if f.tree == "" {
		return atomicfile.Update(f.Name, data, mode)
	}
	return atomicfile.UpdateInside(f.tree, f.Name, data, mode)
}

// Trackers returns the named file, or else the project's trackers, the most recently changed first.
func Trackers(ws *workspace.Workspace, named string) []File {
	if named != "" {
		return []File{{Name: named}}
	}
	var files []File
	for _, name := range follow.Trackers(ws.Place.Tree, ws.Config.Files) {
		files = append(files, File{ws.Place.Tree, name})
	}
	return files
}

// Rows returns the tasks of the named tracker, or of all the project's, in one phase or all.
func Rows(ws *workspace.Workspace, named, phase string) ([]Row, error) {
	var all []Row
	for _, file := range Trackers(ws, named) {
		rows, err := file.Rows()
		if err != nil {
			return nil, err
		}
		for _, row := range tracker.InPhase(rows, phase) {
			all = append(all, cleanRow(ws, row, file))
		}
	}
	return all, nil
}

func cleanRow(ws *workspace.Workspace, row tracker.Row, file File) Row {
	for _, text := range []*string{&row.ID, &row.Title, &row.Phase, &row.Owner, &row.Output, &row.Notes} {
		*text = ws.Clean(*text)
	}
	return Row{row, file.Name}
}

// Edit is a change to a tracker.
type Edit struct {
	// File is the tracker; empty is the project's.
	File string
	// Task is the id or title of the row to update; empty adds a row.
	Task, Phase string
	Fields      tracker.Fields
}

// Apply adds or updates one row of a tracker, and returns it. Parallel agents take turns.
func Apply(ws *workspace.Workspace, edit Edit) (Row, error) {
	for column, text := range edit.Fields {
		edit.Fields[column] = ws.Clean(text)
	}
	unlock, err := lockTrackers(ws, edit.File)
	if err != nil {
		return Row{}, err
	}
	defer unlock()
	file, err := trackerFor(ws, edit)
	if err != nil {
		return Row{}, err
	}
	data, err := file.read()
	if err != nil && (edit.Task != "" || !errors.Is(err, fs.ErrNotExist)) {
		return Row{}, fmt.Errorf("read the tracker: %w", err)
	}
	var row tracker.Row
	if edit.Task == "" {
		data, row, err = tracker.Add(data, ws.Clean(edit.Phase), edit.Fields)
	} else {
		data, row, err = tracker.Update(data, edit.Task, edit.Phase, edit.Fields)
	}
	if err != nil {
		return Row{}, fmt.Errorf("%s: %w", file.Name, err)
	}
	return cleanRow(ws, row, file), file.write(data)
}

// trackerFor returns the only tracker that an edit can mean.
func trackerFor(ws *workspace.Workspace, edit Edit) (File, error) {
	files := Trackers(ws, edit.File)
	if len(files) > 1 && edit.Task != "" {
		files = slices.DeleteFunc(files, func(file File) bool {
			data, _ := file.read()
			_, _, err := tracker.Update(data, edit.Task, edit.Phase, nil)
			return errors.Is(err, tracker.ErrNoTask)
		})
	}
	plain := slices.IndexFunc(ws.Config.Files.Trackers, func(glob string) bool { return !strings.ContainsAny(glob, "*?[") })
	switch {
	case len(files) == 1:
		return files[0], nil
	case len(files) > 1:
		return File{}, fmt.Errorf("the tracker could be %s or %s; name one with --file", files[0].Name, files[1].Name)
	case edit.Task != "":
		return File{}, fmt.Errorf("no tracker here has the task %.80q; `ckpt task list` shows the ids, and `ckpt task add` starts a tracker", edit.Task)
	case plain < 0:
		return File{}, errors.New("files.trackers names no file to create; name one with --file")
	}
	return File{ws.Place.Tree, ws.Config.Files.Trackers[plain]}, nil
}

// lockTrackers locks the work tree's folder itself, which leaves no file in the project and works in
// a sandbox that cannot write the store. Windows cannot lock a folder.
func lockTrackers(ws *workspace.Workspace, named string) (unlock func(), err error) {
	folder := ws.Place.Tree
	if _, inside := ws.Location.Relative(named); named != "" && !inside {
		folder = filepath.Dir(named)
	}
	lock := flock.New(folder, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" {
		lock = flock.New(filepath.Join(os.TempDir(), "ckpt-trackers.lock"))
	}
	ctx, cancel := context.WithTimeout(context.Background(), ws.LockTimeout)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("another `ckpt task` holds the tracker; try again")
	} else if err != nil {
		return nil, fmt.Errorf("lock the tracker: %w", err)
	}
	return func() { ws.Warn(lock.Unlock()) }, nil
}
