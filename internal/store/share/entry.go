package share

import (
	"strconv"

	"ckpt/internal/checkpoint"
	"ckpt/internal/store"
)

// The kinds of file that a target holds.
const (
	kindAutomatic = "auto"
	kindSaved     = "saved"
	kindNote      = "note"
	kindTombstone = "forgotten"
)

// entry names a file as ID.DETAIL.KIND.KEY: all that deciding what to send needs. DETAIL is a hash of a
// checkpoint's session, or of a note's or tombstone's version. KEY is plainKey or the id of a key.
type entry struct{ id, detail, kind, key string }

const plainKey = "gz"

func (e entry) String() string { return e.id + "." + e.detail + "." + e.kind + "." + e.key }

func (e entry) isCheckpoint() bool { return e.kind == kindAutomatic || e.kind == kindSaved }

// anyKey is what the plain and the encrypted copy of an item have in common.
func (e entry) anyKey() entry {
	e.key = ""
	return e
}

func checkpointEntry(m checkpoint.Meta) entry {
	if m.Trigger.Explicit() {
		return entry{id: m.ID, detail: hash(m.Session), kind: kindSaved}
	}
	return entry{id: m.ID, detail: hash(m.Session), kind: kindAutomatic}
}

func noteEntry(n checkpoint.Note) entry {
	return entry{id: n.ID, detail: hash(strconv.FormatInt(n.Updated.UnixNano(), 10)), kind: kindNote}
}

func tombstoneEntry(t store.Tombstone) entry {
	version := t.Kind
	if t.OfLine() {
		version += strconv.FormatInt(t.At.UnixNano(), 10)
	}
	return entry{id: hash(t.ID), detail: hash(version), kind: kindTombstone}
}

// entryOf returns the name that an item must have, without its key.
func entryOf(p store.SharedItem) entry {
	switch {
	case p.Checkpoint != nil && p.Note == nil && p.Tombstone == nil:
		return checkpointEntry(p.Checkpoint.Meta)
	case p.Checkpoint == nil && p.Note != nil && p.Tombstone == nil:
		return noteEntry(*p.Note)
	case p.Checkpoint == nil && p.Note == nil && p.Tombstone != nil:
		return tombstoneEntry(*p.Tombstone)
	}
	return entry{}
}
