package store

import (
	"ckpt/internal/checkpoint"
	"ckpt/internal/store/blob"
)

// Parcel is one checkpoint, note or tombstone on its way between stores.
type Parcel struct {
	// From names the machine that made it.
	From       string                 `json:"from"`
	Checkpoint *checkpoint.Checkpoint `json:"checkpoint,omitempty"`
	Note       *checkpoint.Note       `json:"note,omitempty"`
	Tombstone  *Tombstone             `json:"tombstone,omitempty"`
}

// Pack encodes a parcel as a blob of the given name, encrypted if the store is.
func (s *Store) Pack(name string, parcel Parcel) ([]byte, error) {
	var context []byte
	if parcel.Checkpoint != nil {
		bare := *parcel.Checkpoint
		context, bare.Context, parcel.Checkpoint = bare.Context, nil, &bare
	}
	data, err := blob.Encode(&parcel, context)
	return s.blobs.Seal(name, data), err
}

// Unpack decodes what Pack made in a plain store or, if sealed, in one with this store's key.
func (s *Store) Unpack(name string, data []byte, sealed bool) (parcel Parcel, err error) {
	if sealed {
		if data, err = s.blobs.Unseal(name, data); err != nil {
			return parcel, blob.Damaged(name, err)
		}
	}
	context, err := blob.Decode(name, data, &parcel)
	if parcel.Checkpoint != nil && len(context) > 0 {
		parcel.Checkpoint.Context = context
	}
	return parcel, err
}

// KeyID tells one key from another without giving it away. It is empty for a plain store.
func (s *Store) KeyID() string { return s.blobs.KeyID() }
