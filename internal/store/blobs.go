package store

import (
	"ckpt/internal/store/blob"
	"ckpt/internal/store/records"
)

// MaxRecordBytes limits a checkpoint or note before compression.
const MaxRecordBytes = blob.MaxRecordBytes

// FormatVersion is the version of the folder layout and of the blobs.
const FormatVersion = blob.FormatVersion

// SafeName reports whether an id can be part of a file's name on every system.
func SafeName(id string) bool { return records.SafeName(id) }
