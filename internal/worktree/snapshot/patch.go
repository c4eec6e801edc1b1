package snapshot

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zlib"

	"ckpt/internal/store/objects"
	"ckpt/internal/worktree"
)

// Patch returns, as a unified diff, changes that lead to the files on disk.
func Patch(ctx context.Context, r *worktree.Repo, changes []Change) (string, error) {
	if len(changes) == 0 {
		return "", nil
	}
	// Git is shown two trees that have only these files.
	format := objects.FormatOf(cmp.Or(changes[0].id, changes[0].oldID))
	shown, loose := map[string][]byte{}, looseObjects{}
	var before, after []entry
	for _, change := range changes {
		if change.Kind != Added {
			content, err := r.Read(ctx, change.oldID)
			if err != nil {
				return "", fmt.Errorf("read the saved %s: %w", change.Path, err)
			}
			before = append(before, entry{path: change.Path, mode: change.oldMode, id: loose.add(format, objects.Blob, content)})
		}
		if change.Kind != Deleted {
			content, err := r.Read(ctx, change.id)
			if err != nil {
				if content, err = r.Content(change.Path, change.mode); err != nil {
					return "", err
				}
			}
			after = append(after, entry{path: change.Path, mode: change.mode, id: loose.add(format, objects.Blob, content)})
		}
	}
	from, to := build(shown, format, before, ""), build(shown, format, after, "")
	for _, tree := range shown {
		loose.add(format, objects.Tree, tree)
	}
	dir, err := r.TempDir(loose)
	if err != nil {
		return "", err
	}
	var patch strings.Builder
	apart := r.With("GIT_OBJECT_DIRECTORY="+dir, "GIT_INDEX_FILE="+filepath.Join(dir, "none"))
	err = apart.Stream(ctx, nil, &patch, "diff-tree", "--patch", "--find-renames", from, to)
	return patch.String(), cmp.Or(err, os.RemoveAll(dir))
}

// looseObjects is the files of a folder of objects, by name.
type looseObjects map[string][]byte

func (l looseObjects) add(format objects.Format, kind objects.Kind, content []byte) (id string) {
	var file bytes.Buffer
	writer, _ := zlib.NewWriterLevel(&file, zlib.NoCompression) // The level is a constant, and a buffer never fails.
	_, _ = writer.Write(objects.Header(kind, len(content)))
	_, _ = writer.Write(content)
	_ = writer.Close()
	id = format.ID(kind, content)
	l[id[:2]+"/"+id[2:]] = file.Bytes()
	return id
}
