package store

import (
	"errors"

	"ckpt/internal/store/blob"
)

// SafeName reports whether an id can be part of a file's name on every system.
func SafeName(id string) bool {
	for _, c := range []byte(id) {
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '-' {
			return false
		}
	}
	return id != "" && len(id) <= 80
}

// passOver reports a damaged blob and says to go on without it. Any other error stands.
func (s *Store) passOver(err error) error {
	if errors.Is(err, ErrDamaged) {
		s.opts.OnDamage(err)
		return nil
	}
	return err
}

// MaxRecordBytes limits a checkpoint or note before compression.
const MaxRecordBytes = blob.MaxRecordBytes

// FormatVersion is the version of the folder layout and of the blobs.
const FormatVersion = blob.FormatVersion
