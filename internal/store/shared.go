package store

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/store/blob"
)

// SharedItem is one checkpoint, note or tombstone on its way between stores.
type SharedItem struct {
	// From names the machine that made it.
	From       string                 `json:"from"`
	Checkpoint *checkpoint.Checkpoint `json:"checkpoint,omitempty"`
	Note       *checkpoint.Note       `json:"note,omitempty"`
	Tombstone  *Tombstone             `json:"tombstone,omitempty"`
	// Clone describes the repository that it was pushed from, if that has an origin. Release 0.1.0 sent none.
	Clone *Clone `json:"clone,omitempty"`
}

// Clone tells a project's own clones from other projects that began as clones of the same starter.
type Clone struct {
	// Pushed says that it has pushed to its origin, which is then no starter.
	Pushed bool `json:"pushed,omitempty"`
	// FirstOwn is a hash of the first of its commits that the origin lacks, if there is one.
	FirstOwn string `json:"first_own,omitempty"`
}

// Pack encodes an item as a blob of the given name, encrypted if the store is.
func (s *Store) Pack(name string, item SharedItem) ([]byte, error) {
	var context []byte
	if item.Checkpoint != nil {
		bare := *item.Checkpoint
		context, bare.Context, item.Checkpoint = bare.Context, nil, &bare
	}
	data, err := blob.Encode(&item, context)
	return s.blobs.Seal(name, data), err
}

// Unpack decodes what Pack made in a plain store or, if sealed, in one with this store's key.
func (s *Store) Unpack(name string, data []byte, sealed bool) (item SharedItem, err error) {
	if sealed {
		if data, err = s.blobs.Unseal(name, data); err != nil {
			return item, blob.Damaged(name, err)
		}
	}
	context, err := blob.Decode(name, data, &item)
	if item.Checkpoint != nil && len(context) > 0 {
		item.Checkpoint.Context = context
	}
	return item, err
}

// KeyID tells one key from another without giving it away. It is empty for a plain store.
func (s *Store) KeyID() string { return s.blobs.KeyID() }
