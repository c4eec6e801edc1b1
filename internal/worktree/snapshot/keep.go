package snapshot

import (
	"context"
	"errors"

	"ckpt/internal/store/objects"
	"ckpt/internal/worktree"
)

// ErrTooMuch says that more is missing from the pool than a Limit allows. Nothing was copied.
var ErrTooMuch = errors.New("too much to copy")

// Limit bounds what is copied from the repository. A zero is no bound.
type Limit struct {
	Files int
	Bytes int64
}

// Keep copies into the pool all of a tree that is not there yet. It does without what the repository
// lacks too: the pool's Has then tells that the tree is not whole.
func Keep(ctx context.Context, r *worktree.Repo, tree string, limit Limit) error {
	return keep(ctx, r, tree, "", limit)
}

// Borrow is Keep for only what differs from a commit. The rest is read from the repository until Keep has run.
func Borrow(ctx context.Context, r *worktree.Repo, tree, commit string) error {
	base, err := r.TreeOf(ctx, commit)
	if err != nil {
		return err
	}
	return keep(ctx, r, tree, base, Limit{})
}

// missing is what the pool lacks of a tree.
type missing struct {
	limit Limit
	seen  map[string]bool
	blobs []string
	// trees has each after those below it.
	trees []missingTree
}

type missingTree struct {
	id      string
	content []byte
	entries []objects.Entry
}

func keep(ctx context.Context, r *worktree.Repo, tree, base string, limit Limit) error {
	m := &missing{limit: limit, seen: map[string]bool{}}
	if err := findMissing(ctx, r, m, tree, base); err != nil {
		return err
	}
	if limit.Bytes > 0 {
		sizes, err := r.Sizes(ctx, m.blobs)
		if err != nil {
			return err
		}
		for _, size := range sizes {
			if limit.Bytes -= size; limit.Bytes < 0 {
				return ErrTooMuch
			}
		}
	}
	if err := r.ReadAll(ctx, m.blobs, func(id string, content []byte) error { return r.Pool.Put(id, objects.Blob, content) }); err != nil {
		return err
	}
	for _, tree := range m.trees {
		kind := objects.Tree
		for _, entry := range tree.entries {
			if !r.Pool.Has(entry.ID) {
				kind = objects.PartialTree
			}
		}
		if err := r.Pool.Put(tree.id, kind, tree.content); err != nil {
			return err
		}
	}
	return r.Pool.Flush()
}

func findMissing(ctx context.Context, r *worktree.Repo, m *missing, tree, base string) error {
	if r.Pool.Has(tree) {
		return nil
	}
	content, err := r.Read(ctx, tree)
	if errors.Is(err, worktree.ErrLost) {
		return nil
	} else if err != nil {
		return err
	}
	entries, err := objects.FormatOf(tree).Entries(content)
	borrowed, baseErr := entriesByName(ctx, r, base)
	if err = errors.Join(err, baseErr); err != nil {
		return err
	}
	for _, entry := range entries {
		other := borrowed[entry.Name]
		if other.ID == entry.ID || m.seen[entry.ID] || r.Pool.Has(entry.ID) {
			continue
		}
		if m.seen[entry.ID] = true; entry.Mode == objects.ModeFolder {
			err = findMissing(ctx, r, m, entry.ID, folderID(other))
		} else if m.blobs = append(m.blobs, entry.ID); m.limit.Files > 0 && len(m.blobs) > m.limit.Files {
			err = ErrTooMuch
		}
		if err != nil {
			return err
		}
	}
	m.trees = append(m.trees, missingTree{tree, content, entries})
	return nil
}

func entriesByName(ctx context.Context, r *worktree.Repo, tree string) (map[string]objects.Entry, error) {
	entries, err := r.Entries(ctx, tree)
	byName := make(map[string]objects.Entry, len(entries))
	for _, entry := range entries {
		byName[entry.Name] = entry
	}
	return byName, err
}

// folderID returns the tree of an entry, or "" if it is no folder.
func folderID(entry objects.Entry) string {
	if entry.Mode != objects.ModeFolder {
		return ""
	}
	return entry.ID
}
