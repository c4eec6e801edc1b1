package store

import "ckpt/internal/checkpoint"

// Parcel is one checkpoint, note or tombstone on its way between stores.
type Parcel struct {
	// From names the machine that made it.
	From       string                 `json:"from"`
	Checkpoint *checkpoint.Checkpoint `json:"checkpoint,omitempty"`
	Note       *checkpoint.Note       `json:"note,omitempty"`
	Tombstone  *Tombstone             `json:"tombstone,omitempty"`
}

// KeyID tells one key from another without giving it away. It is empty for a plain store.
func (s *Store) KeyID() string {
	if s.blobs.cipher == nil {
		return ""
	}
	return s.blobs.cipher.id
}

// Pack encodes a parcel as a blob of the given name, encrypted if the store is.
func (s *Store) Pack(name string, parcel Parcel) ([]byte, error) {
	var context []byte
	if parcel.Checkpoint != nil {
		bare := *parcel.Checkpoint
		context, bare.Context, parcel.Checkpoint = bare.Context, nil, &bare
	}
	data, err := encodeRecord(&parcel, context)
	return s.blobs.cipher.seal(name, data), err
}

// Unpack decodes what Pack made in a plain store or, if sealed, in one with this store's key.
func (s *Store) Unpack(name string, data []byte, sealed bool) (parcel Parcel, err error) {
	if sealed {
		if data, err = s.blobs.cipher.open(name, data); err != nil {
			return parcel, damaged(name, err)
		}
	}
	context, err := decodeRecord(name, data, &parcel)
	if parcel.Checkpoint != nil && len(context) > 0 {
		parcel.Checkpoint.Context = context
	}
	return parcel, err
}
