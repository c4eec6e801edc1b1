package worktree

import (
	"bytes"
	"context"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Format 1 of the store kept each snapshot under a ref in this folder: the store's tag, then the checkpoint's id.
const oldRefs = "refs/ckpt/"

// Unpack makes the objects of a git pack readable, without adding them to the repository.
func (r *Repo) Unpack(ctx context.Context, pack []byte) error {
	if r.unpacked == "" {
		dir, err := r.TempDir(map[string][]byte{"info/alternates": []byte(quote(filepath.Join(r.CommonDir(), "objects")) + "\n")})
		if err != nil {
			return err
		}
		r.catalog.close()
		r.unpacked, r.catalog, r.Env = dir, nil, append(r.Env, "GIT_OBJECT_DIRECTORY="+dir)
	}
	return r.Stream(ctx, bytes.NewReader(pack), io.Discard, "unpack-objects", "-q")
}

// DropOldRefs removes from the repository the refs of format 1 for which unwanted is true.
func (r *Repo) DropOldRefs(ctx context.Context, unwanted func(tag, id string) bool) error {
	refs, err := r.Git(ctx, "", "for-each-ref", "--format=%(refname)", oldRefs)
	var script strings.Builder
	for ref := range strings.FieldsSeq(refs) {
		if unwanted(path.Base(path.Dir(ref)), path.Base(ref)) {
			script.WriteString("delete " + ref + "\x00\x00")
		}
	}
	if err != nil || script.Len() == 0 {
		return err
	}
	err = r.Change(ctx, script.String(), "update-ref", "-z", "--stdin")
	_ = os.Remove(filepath.Join(r.CommonDir(), oldRefs)) // It fails if another store has refs there.
	return err
}
