package exports

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/notes/formats"
	"ckpt/internal/notes/stamp"
	"ckpt/internal/store"
	"ckpt/internal/sys/disk"
	"ckpt/internal/sys/textfile"
)

// Auto rewrites the forms of export.auto after a checkpoint. One that is dated in the past, as a
// killed session's is, does not replace the export of newer work.
func Auto(ws *workspace.Workspace, meta checkpoint.Meta) {
	if len(ws.Config.ExportAuto) == 0 || meta.Trigger == checkpoint.TriggerHistory || meta.Tree != ws.Place.Tree {
		return
	}
	if meta.Trigger == checkpoint.TriggerRewind {
		return // The files must stay as the rewind's plan found them.
	}
	newest, err := ws.List(store.Filter{Route: meta.Route, Limit: 1})
	if ws.Warn(err); len(newest) == 0 {
		return
	}
	saved, err := workspace.Optional(ws.Find(meta.ID)) // It may have been forgotten since.
	if saved == nil {
		ws.Warn(err)
		return
	}
	for _, name := range ws.Config.ExportAuto {
		format, err := formats.Named(name)
		if format.OfCheckpoint() && format != formats.JSON && newest[0].ID != saved.ID {
			continue
		}
		if err == nil {
			err = writeAuto(ws, format, saved)
		}
		if err != nil {
			ws.Warn(fmt.Errorf("export.auto: %w", err))
		}
	}
}

func writeAuto(ws *workspace.Workspace, format formats.Format, saved *checkpoint.Checkpoint) error {
	file, err := build(ws, Request{Format: format}, *saved)
	if err == nil {
		err = Write(ws, file, false)
	}
	if errors.Is(err, ErrNotOurs) {
		return fmt.Errorf("%w; move it away, or run `ckpt export --format %s --write --force`", err, format)
	}
	return err
}

// Refresh brings the project's files of export.auto level with the store once something has been
// forgotten. It makes no new file, and removes those for which no checkpoint is left.
func Refresh(ws *workspace.Workspace, db *store.Store, gone []checkpoint.Meta) error {
	if len(ws.Config.ExportAuto) == 0 {
		return nil
	}
	metas, err := db.Checkpoints(store.Filter{Project: ws.Place.Project})
	if err != nil {
		return err
	}
	for _, name := range ws.Config.ExportAuto {
		format, nameErr := formats.Named(name)
		if nameErr != nil {
			continue // Each save reports it.
		}
		done := map[string]bool{}
		for i, meta := range slices.Concat(metas, gone) {
			path := filepath.Join(meta.Tree, format.Path(meta))
			switch {
			case done[path] || !disk.Exists(path):
			case i >= len(metas) && format.OfCheckpoint():
				err = errors.Join(err, removeExport(format, meta))
			default:
				err = errors.Join(err, exportAgain(ws, db, format, meta))
			}
			done[path] = true
		}
	}
	return err
}

func exportAgain(ws *workspace.Workspace, db *store.Store, format formats.Format, meta checkpoint.Meta) error {
	own, err := ws.At(meta.Place, ws.Env)
	saved := &checkpoint.Checkpoint{Meta: meta}
	if err == nil && format.OfCheckpoint() {
		saved, err = db.Load(meta)
	}
	if err == nil {
		err = writeAuto(own, format, saved)
	}
	if errors.Is(err, ErrNotOurs) {
		ws.Warn(err)
		return nil
	}
	return err
}

// Prune removes the files that export.auto wrote for checkpoints, one each, which are now gone.
func Prune(ws *workspace.Workspace, gone []checkpoint.Meta) (err error) {
	if slices.ContainsFunc(ws.Config.ExportAuto, func(name string) bool { format, _ := formats.Named(name); return format == formats.JSON }) {
		for _, meta := range gone {
			err = errors.Join(err, removeExport(formats.JSON, meta))
		}
	}
	return err
}

// removeExport leaves a file that someone has edited, or that lies beyond a link out of the work tree.
func removeExport(format formats.Format, of checkpoint.Meta) error {
	if data, _ := textfile.ReadInside(of.Tree, format.Path(of), textfile.MaxSize); !IsIntact(data) {
		return nil
	}
	return os.Remove(filepath.Join(of.Tree, format.Path(of)))
}

// Clean writes again the exports in their usual places that hold something, whether or not export.auto made them.
// It returns those that still do: someone has edited them, or they name no checkpoint that is still there.
func Clean(ws *workspace.Workspace, db *store.Store, holds func(string) bool) (left []string, err error) {
	metas, err := db.Checkpoints(store.Filter{Project: ws.Place.Project})
	seen := map[string]bool{}
	for _, name := range formats.Names() {
		format, _ := formats.Named(name)
		for _, meta := range metas {
			path := filepath.Join(meta.Tree, format.Path(meta))
			read := func() string {
				data, _ := textfile.ReadInside(meta.Tree, format.Path(meta), textfile.MaxSize) // Most are not there.
				text, _ := textfile.Decode(data)
				return text
			}
			if seen[path] {
				continue
			}
			text := read()
			if seen[path] = true; stamp.Check(text) == stamp.Foreign || !holds(text) {
				continue
			}
			from := slices.IndexFunc(metas, func(m checkpoint.Meta) bool {
				return filepath.Join(m.Tree, format.Path(m)) == path && (!format.OfCheckpoint() || strings.Contains(text, m.ID))
			})
			if from >= 0 && stamp.Check(text) == stamp.Intact {
				err = errors.Join(err, exportAgain(ws, db, format, metas[from]))
			}
			if holds(read()) {
				left = append(left, path)
			}
		}
	}
	return left, err
}
