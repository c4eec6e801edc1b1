package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"ckpt/internal/checkpoint"
	"ckpt/internal/worktree"
)

// manifest describes a checkpoint's snapshot. It is an attachment, because a checkpoint cannot be
// changed and its snapshot may come later. In an encrypted store a pack follows it.
type manifest struct {
	Tree    string               `json:"tree,omitempty"`
	LeftOut []checkpoint.LeftOut `json:"left_out,omitempty"`
	// Base is the committed tree whose objects the pack need not hold.
	Base string `json:"base,omitempty"`
	// Missed says why there is no snapshot.
	Missed string `json:"missed,omitempty"`
}

func (m manifest) snapshot() worktree.Snapshot {
	return worktree.Snapshot{Tree: m.Tree, LeftOut: m.LeftOut}
}

func (e *Engine) attach(id string, m manifest, pack []byte) error {
	db, err := e.store()
	if err != nil {
		return err
	}
	record, err := json.Marshal(m)
	if err != nil {
		return err
	}
	if pack == nil {
		return db.Attach(id, record)
	}
	return db.Attach(id, record, pack)
}

// manifestOf returns a checkpoint's manifest, which may be empty, and the digest of its pack, if any.
func (e *Engine) manifestOf(id string) (m manifest, packDigest string, err error) {
	db, err := e.store()
	if err != nil {
		return m, "", err
	}
	digests, err := db.Attachments(id)
	if err != nil || len(digests) == 0 {
		return m, "", err
	}
	record, err := db.Attachment(digests[0])
	if err != nil {
		return m, "", err
	}
	if len(digests) > 1 {
		packDigest = digests[1]
	}
	return m, packDigest, json.Unmarshal(record, &m)
}

// fetch makes a checkpoint's snapshot readable in repo. If the result has no Tree, Missed says why.
func (e *Engine) fetch(ctx context.Context, repo *worktree.Repo, saved *checkpoint.Checkpoint) (manifest, error) {
	m, packDigest, err := e.manifestOf(saved.ID)
	if err == nil && packDigest != "" {
		var data []byte
		if data, err = e.shared.store.Attachment(packDigest); err == nil {
			err = repo.Unpack(ctx, data)
		}
	}
	if err != nil {
		return manifest{}, fmt.Errorf("read the snapshot of %s: %w", saved.ID, err)
	}
	if m.Tree == "" && saved.Code != nil {
		// A kill can come between the checkpoint and its manifest.
		m.Tree, m.LeftOut = saved.Code.Tree, saved.Code.LeftOut
	}
	if m.Tree == "" && saved.PulledFrom != "" {
		m.Missed = "it was pulled, and snapshots are not shared"
	} else if m.Tree == "" {
		m.Missed = cmp.Or(m.Missed, "none was taken")
	} else if m.Tree, err = repo.TreeOf(ctx, m.Tree); m.Tree == "" {
		m.Missed = "this repository does not have it"
	}
	return m, err
}
