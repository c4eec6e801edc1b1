package forgetting

import (
	"bytes"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/engine/exports"
	"ckpt/internal/engine/snapshots"
	"ckpt/internal/engine/workspace"
	"ckpt/internal/forget"
	"ckpt/internal/notes/formats"
	"ckpt/internal/store"
	"ckpt/internal/store/objects"
	"ckpt/internal/sys/textfile"
)

// surveyExports reads the files that export.auto keeps, so that one which could not be rewritten is reported.
func surveyExports(ws *workspace.Workspace, db *store.Store, into *forget.Survey) error {
	metas, err := db.Checkpoints(store.Filter{Project: ws.Place.Project})
	seen := map[string]bool{}
	for _, name := range ws.Config.ExportAuto {
		format, nameErr := formats.Named(name)
		for i := 0; nameErr == nil && i < len(metas); i++ {
			if file := filepath.Join(metas[i].Tree, format.Path(metas[i])); !seen[file] {
				seen[file] = true
				data, _ := textfile.ReadInside(metas[i].Tree, format.Path(metas[i]), textfile.MaxSize) // Most are not there.
				into.File(file, string(data))
			}
		}
	}
	return err
}

// dropExportsFromSnapshots takes the files that ckpt wrote, and nobody edited, out of a project's snapshots.
// They quote old briefs. A rewind then leaves those files alone.
func dropExportsFromSnapshots(ws *workspace.Workspace, db *store.Store, project string) error {
	metas, err := db.Checkpoints(store.Filter{Project: project})
	if err != nil {
		return err
	}
	code, err := db.OpenCode()
	if err != nil {
		return err
	}
	defer code.Close()
	remover := exportRemover{Pool: code.Pool, places: map[string]bool{}}
	for _, name := range formats.Names() {
		for at := formats.Format(name).Path(checkpoint.Meta{}); at != "."; at = path.Dir(at) {
			remover.places[at] = true
		}
	}
	for _, meta := range metas {
		m, err := snapshots.ManifestOf(ws, meta.ID)
		if ws.Warn(err); !code.Knows(m.Tree) {
			continue
		}
		remover.removed = nil
		tree, err := remover.without(m.Tree, ".")
		if err == nil && tree != m.Tree {
			if err = code.Flush(); err == nil {
				err = snapshots.UpdateManifest(ws, meta.ID, func(m *snapshots.Manifest) { m.Tree, m.LeftOut = tree, slices.Concat(m.LeftOut, remover.removed) })
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type exportRemover struct {
	*objects.Pool
	// places are the files and folders to which exports go.
	places  map[string]bool
	removed []checkpoint.LeftOut
}

// without returns the id of a tree like the given one, without the exports.
func (r *exportRemover) without(tree, folder string) (string, error) {
	content, err := r.Get(tree)
	if err != nil {
		return "", err
	}
	format, kind := objects.FormatOf(tree), objects.Tree
	entries, err := format.Entries(content)
	for _, entry := range entries {
		name, kept := path.Join(folder, entry.Name), entry
		switch {
		case err != nil || !r.Knows(entry.ID):
		case entry.Mode == objects.ModeFolder && r.places[name]:
			kept.ID, err = r.without(entry.ID, name)
			content = bytes.Replace(content, entry.Append(nil), kept.Append(nil), 1)
		case entry.Mode != objects.ModeFolder && (r.places[name] || strings.Contains(name, "/")):
			var data []byte
			if data, err = r.Get(entry.ID); exports.IsIntact(data) {
				content = bytes.Replace(content, entry.Append(nil), nil, 1)
				r.removed = append(r.removed, checkpoint.LeftOut{Path: name, Reason: "an export from before something was forgotten"})
			}
		}
	}
	if err != nil {
		return "", err
	}
	if !r.Has(tree) {
		kind = objects.PartialTree
	}
	id := format.ID(objects.Tree, content)
	return id, r.Put(id, kind, content)
}
