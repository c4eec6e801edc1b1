package snapshot

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"

	"ckpt/internal/checkpoint"
	"ckpt/internal/sys/disk"
	"ckpt/internal/worktree"
)

// lfsName returns the name of the content that an object points at, or "" if it is no pointer of Git LFS.
func lfsName(ctx context.Context, r *worktree.Repo, id string) string {
	pointer, err := r.Read(ctx, id)
	if err != nil || !bytes.HasPrefix(pointer, []byte("version https://git-lfs.github.com/spec/")) {
		return ""
	}
	_, rest, _ := bytes.Cut(pointer, []byte("\noid sha256:"))
	name, _, _ := bytes.Cut(rest, []byte("\n"))
	return worktree.ObjectID(string(name))
}

// lfsFile returns where LFS keeps some content, or "" if it does not have it.
func lfsFile(ctx context.Context, r *worktree.Repo, name string) string {
	storage, _ := r.Git(ctx, "", "config", "--get", "lfs.storage") // It fails where that is not set.
	file := filepath.Join(worktree.ResolveFrom(r.CommonDir(), cmp.Or(storage, "lfs")), "objects", name[:2], name[2:4], name)
	if !disk.Exists(file) {
		return ""
	}
	return file
}

// pointsAt reports whether an object is a pointer from which LFS can bring some content back.
func pointsAt(ctx context.Context, r *worktree.Repo, id string, content []byte) bool {
	sum := sha256.Sum256(content)
	name := hex.EncodeToString(sum[:])
	return lfsName(ctx, r, id) == name && lfsFile(ctx, r, name) != ""
}

// findInLFS has the plan take the files that LFS keeps straight from its folder: its filter would use
// the network for one that is not there. Of such a file, only the pointer comes back.
func findInLFS(ctx context.Context, r *worktree.Repo, plan *Plan) error {
	var paths []string
	for _, change := range plan.Changes {
		if change.Kind != Deleted {
			paths = append(paths, change.Path)
		}
	}
	// The attributes may be among what is to be restored, so a folder of LFS is a sign too.
	filters, err := filters(ctx, r, paths)
	used := disk.Exists(filepath.Join(r.CommonDir(), "lfs"))
	for i, change := range plan.Changes {
		if change.Kind == Deleted || !used && filters[change.Path] != lfsFilter {
			continue
		}
		name := lfsName(ctx, r, change.id)
		if name == "" {
			continue
		}
		if plan.Changes[i].inLFS = lfsFile(ctx, r, name); plan.Changes[i].inLFS == "" {
			plan.Lost = append(plan.Lost, checkpoint.LeftOut{Path: change.Path, Reason: "only its pointer comes back; `git lfs pull` fetches the content"})
		}
	}
	return err
}
