package store

import (
	"errors"
	"os"

	"ckpt/internal/store/layout"
)

// Format 1 kept a snapshot's objects in the user's repository. A link named a checkpoint's
// attachments: a manifest and, in an encrypted store, a git pack. Moving them takes git, and so is
// the engine's work.

type link struct {
	Digests []string `json:"digests"`
}

// HasOldSnapshots reports, without opening the store in dir, whether it has snapshots of format 1.
func HasOldSnapshots(dir string) bool {
	return layout.HasBlobs(dir, layout.Links)
}

// OldSnapshots returns the ids of the checkpoints whose snapshots are still in format 1.
func (s *Store) OldSnapshots() ([]string, error) { return s.idsIn(layout.Links) }

// OldSnapshot returns what format 1 kept for a checkpoint. The manifest is nil if that is nothing.
func (s *Store) OldSnapshot(id string) (manifest, pack []byte, err error) {
	err = s.use(func() error {
		var l link
		if !SafeName(id) || !s.blobs.Exists(nameIn(layout.Links, id)) {
			return nil
		}
		err := s.blobs.ReadRecord(nameIn(layout.Links, id), &l)
		for i, part := range []*[]byte{&manifest, &pack} {
			if err == nil && i < len(l.Digests) {
				*part, err = s.blobs.Read(layout.Attachments + "/" + l.Digests[i])
			}
		}
		return err
	})
	return manifest, pack, err
}

// DropOldSnapshots removes what format 1 kept for checkpoints.
func (s *Store) DropOldSnapshots(ids []string) error {
	return s.use(func() error {
		err := forEach(ids, func(id string) error { return s.blobs.Remove(nameIn(layout.Links, id)) })
		return errors.Join(err, s.dropLooseAttachments())
	})
}

// dropLooseAttachments needs no lock, since nothing makes links any more.
func (s *Store) dropLooseAttachments() error {
	names, err := s.blobs.List(layout.Attachments)
	links, linksErr := s.blobs.List(layout.Links)
	linked := map[string]bool{}
	err = errors.Join(err, linksErr, forEach(links, func(name string) error {
		var l link
		err := s.blobs.ReadRecord(name, &l)
		for _, digest := range l.Digests {
			linked[layout.Attachments+"/"+digest] = true
		}
		return s.passOver(err)
	}))
	if err != nil {
		return err
	}
	for _, name := range names {
		if !linked[name] {
			err = errors.Join(err, s.blobs.Remove(name))
		}
	}
	// Each fails while the folder holds something.
	_, _ = os.Remove(s.blobs.Path(layout.Attachments)), os.Remove(s.blobs.Path(layout.Links))
	return err
}
