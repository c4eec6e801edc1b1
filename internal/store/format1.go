package store

import (
	"errors"

	"ckpt/internal/store/layout"
	"ckpt/internal/store/records"
)

// HasOldSnapshots reports, without opening the store in dir, whether it has snapshots of format 1.
func HasOldSnapshots(dir string) bool {
	return layout.HasBlobs(dir, layout.Links)
}

// OldSnapshots returns the ids of the checkpoints whose snapshots are still in format 1.
func (s *Store) OldSnapshots() ([]string, error) { return s.idsIn(layout.Links) }

// OldSnapshot returns what format 1 kept for a checkpoint. The manifest is nil if that is nothing.
func (s *Store) OldSnapshot(id string) (manifest, pack []byte, err error) {
	err = s.use(func() error {
		manifest, pack, err = s.records().OldSnapshot(id)
		return err
	})
	return manifest, pack, err
}

// DropOldSnapshots removes what format 1 kept for checkpoints.
func (s *Store) DropOldSnapshots(ids []string) error {
	return s.use(func() error {
		err := forEach(ids, func(id string) error { return s.blobs.Remove(records.NameIn(layout.Links, id)) })
		return errors.Join(err, s.records().DropLooseAttachments())
	})
}
