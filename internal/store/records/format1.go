package records

import (
	"errors"
	"io/fs"
	"os"

	"ckpt/internal/store/layout"
)

// Format 1 kept a snapshot's objects in the user's repository. A link named a checkpoint's
// attachments: a manifest and, in an encrypted store, a git pack. Moving them takes git, and so is
// the engine's work.

type link struct {
	Digests []string `json:"digests"`
}

// OldSnapshot returns what format 1 kept for a checkpoint. The manifest is nil if that is nothing.
func (r Records) OldSnapshot(id string) (manifest, pack []byte, err error) {
	var l link
	if !SafeName(id) || !r.Blobs.Exists(NameIn(layout.Links, id)) {
		return nil, nil, nil
	}
	err = r.Blobs.ReadRecord(NameIn(layout.Links, id), &l)
	for i, part := range []*[]byte{&manifest, &pack} {
		if err == nil && i < len(l.Digests) {
			*part, err = r.Blobs.Read(layout.Attachments + "/" + l.Digests[i])
		}
	}
	return manifest, pack, err
}

// DropLooseAttachments needs no lock, since nothing makes links any more.
func (r Records) DropLooseAttachments() error {
	names, err := r.Blobs.List(layout.Attachments)
	links, linksErr := r.Blobs.List(layout.Links)
	linked := map[string]bool{}
	err = errors.Join(err, linksErr, forEach(links, func(name string) error {
		var l link
		err := r.Blobs.ReadRecord(name, &l)
		if errors.Is(err, fs.ErrNotExist) { // Another process has dropped it.
			return nil
		}
		for _, sum := range l.Digests {
			linked[layout.Attachments+"/"+sum] = true
		}
		return r.SkipDamaged(err)
	}))
	if err != nil {
		return err
	}
	for _, name := range names {
		if !linked[name] {
			err = errors.Join(err, r.Blobs.Remove(name))
		}
	}
	// Each fails while the folder holds something.
	_, _ = os.Remove(r.Blobs.Path(layout.Attachments)), os.Remove(r.Blobs.Path(layout.Links))
	return err
}
