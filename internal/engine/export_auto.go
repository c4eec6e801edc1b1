package engine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"ckpt/internal/checkpoint"
	"ckpt/internal/notes/formats"
	"ckpt/internal/store"
	"ckpt/internal/sys/disk"
	"ckpt/internal/sys/textfile"
)

// exportAuto rewrites the forms of export.auto after a checkpoint. One that is dated in the past, as a
// killed session's is, does not replace the export of newer work.
func (e *Engine) exportAuto(meta checkpoint.Meta) {
	if len(e.Config.ExportAuto) == 0 || meta.Trigger == checkpoint.TriggerHistory || meta.Tree != e.Place.Tree {
		return
	}
	if meta.Trigger == checkpoint.TriggerRewind {
		return // The files must stay as the rewind's plan found them.
	}
	newest, err := e.List(store.Filter{Route: meta.Route, Limit: 1})
	if e.report(err); len(newest) == 0 {
		return
	}
	saved, err := optional(e.Find(meta.ID)) // It may have been forgotten since.
	if saved == nil {
		e.report(err)
		return
	}
	for _, name := range e.Config.ExportAuto {
		format, err := formats.Named(name)
		if format.OfCheckpoint() && format != formats.JSON && newest[0].ID != saved.ID {
			continue
		}
		if err == nil {
			err = e.writeAuto(format, saved)
		}
		if err != nil {
			e.report(fmt.Errorf("export.auto: %w", err))
		}
	}
}

func (e *Engine) writeAuto(format formats.Format, saved *checkpoint.Checkpoint) error {
	file, err := e.export(Export{Format: format}, *saved)
	if err == nil {
		err = e.WriteExport(file, false)
	}
	if errors.Is(err, ErrNotOurs) {
		return fmt.Errorf("%w; move it away, or run `ckpt export --format %s --write --force`", err, format)
	}
	return err
}

// refreshExports brings the project's files of export.auto level with the store once something has been
// forgotten. It makes no new file, and removes those for which no checkpoint is left.
func (e *Engine) refreshExports(db *store.Store, gone []checkpoint.Meta) error {
	if len(e.Config.ExportAuto) == 0 {
		return nil
	}
	metas, err := db.Checkpoints(store.Filter{Project: e.Place.Project})
	if err != nil {
		return err
	}
	for _, name := range e.Config.ExportAuto {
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
				err = errors.Join(err, e.exportAgain(db, format, meta))
			}
			done[path] = true
		}
	}
	return err
}

func (e *Engine) exportAgain(db *store.Store, format formats.Format, meta checkpoint.Meta) error {
	own, err := e.at(meta.Place, e.Env)
	saved := &checkpoint.Checkpoint{Meta: meta}
	if err == nil && format.OfCheckpoint() {
		saved, err = db.Load(meta)
	}
	if err == nil {
		err = own.writeAuto(format, saved)
	}
	if errors.Is(err, ErrNotOurs) {
		e.report(err)
		return nil
	}
	return err
}

// pruneExports removes the files that export.auto wrote for checkpoints, one each, which are now gone.
func (e *Engine) pruneExports(gone []checkpoint.Meta) (err error) {
	if slices.ContainsFunc(e.Config.ExportAuto, func(name string) bool { format, _ := formats.Named(name); return format == formats.JSON }) {
		for _, meta := range gone {
			err = errors.Join(err, removeExport(formats.JSON, meta))
		}
	}
	return err
}

// removeExport leaves a file that someone has edited, or that lies beyond a link out of the work tree.
func removeExport(format formats.Format, of checkpoint.Meta) error {
	if data, _ := textfile.ReadInside(of.Tree, format.Path(of), textfile.MaxSize); !isIntact(data) {
		return nil
	}
	return os.Remove(filepath.Join(of.Tree, format.Path(of)))
}
