package records

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"ckpt/internal/checkpoint"
	"ckpt/internal/forget"
	"ckpt/internal/store/blob"
	"ckpt/internal/store/index"
	"ckpt/internal/store/layout"
)

// Head is the first line of a checkpoint's record: all that rebuilding the index needs.
// The checkpoint follows on the next line, and then its context, byte for byte.
type Head struct {
	checkpoint.Meta
	Parent     string `json:"parent,omitempty"`
	Transcript string `json:"transcript,omitempty"`
	// Pins names the set of pinned items, and is empty if there are none.
	Pins string `json:"pins,omitempty"`
}

// CheckpointName is checkpoints/DAY/ID.TREE.ROUTE.SESSION.gz. The last three are short hashes, by which
// a restore finds its blobs while there is no index. Names sort by time.
func CheckpointName(m checkpoint.Meta) string {
	return layout.Checkpoints + "/" + m.Created.UTC().Format("2006-01-02") + "/" +
		m.ID + "." + Digest(m.Tree, 2) + "." + Digest(m.Route, 1) + "." + Digest(m.Session, 3) + ".gz"
}

// IDOf returns the id with which a blob's name starts.
func IDOf(name string) string {
	id, _, _ := strings.Cut(path.Base(name), ".")
	return id
}

// NamePattern matches the names of the checkpoints that may pass the filter.
func NamePattern(f index.Filter) func(name string) bool {
	wanted := [...]string{Digest(f.Tree, 2), Digest(f.Route, 1), Digest(f.Session, 3)}
	given := [...]bool{f.Tree != "", f.Route != "", f.Session != ""}
	return func(name string) bool {
		_, rest, _ := strings.Cut(name, ".")
		for i, want := range wanted {
			var part string
			if part, rest, _ = strings.Cut(rest, "."); given[i] && part != want {
				return false
			}
		}
		return true
	}
}

// Digest returns the first bytes of a hash, in hex.
func Digest(text string, size int) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:size])
}

// EncodeCheckpoint makes a checkpoint's record.
func EncodeCheckpoint(cp *checkpoint.Checkpoint, transcript string) (Head, []byte, error) {
	head := Head{Meta: cp.Meta, Parent: cp.Parent, Transcript: transcript, Pins: pinsOf(cp)}
	bare := *cp
	bare.Context = nil
	body, err := json.Marshal(&bare)
	if err != nil {
		return head, nil, err
	}
	data, err := blob.Encode(&head, body, cp.Context)
	return head, data, err
}

func decodeCheckpoint(name string, data []byte) (Head, *checkpoint.Checkpoint, error) {
	var head Head
	rest, err := blob.Decode(name, data, &head)
	if err != nil {
		return head, nil, err
	}
	var cp checkpoint.Checkpoint
	body, context, _ := bytes.Cut(rest, []byte{'\n'})
	if err := json.Unmarshal(body, &cp); err != nil {
		return head, nil, blob.Damaged(name, err)
	}
	if cp.ID != IDOf(name) {
		return head, nil, blob.Damaged(name, errors.New("it holds another checkpoint"))
	}
	if len(context) > 0 {
		cp.Context = context
	}
	return head, &cp, nil
}

// ReadCheckpoint reads a blob as it is, with any forgotten text that it still holds.
func (r Records) ReadCheckpoint(name string) (Head, *checkpoint.Checkpoint, error) {
	data, err := r.Blobs.Read(name)
	if err != nil {
		return Head{}, nil, err
	}
	return decodeCheckpoint(name, data)
}

func pinsOf(cp *checkpoint.Checkpoint) string {
	var pins []string
	if len(cp.CriticalKeys) > 0 {
		pins = append(slices.Clone(cp.CriticalKeys), cp.ContextFrom, string(cp.Context))
	}
	for _, item := range cp.Items {
		if item.Pinned {
			pins = append(pins, item.Text)
		}
	}
	if len(pins) == 0 {
		return ""
	}
	slices.Sort(pins)
	return Digest(strings.Join(pins, "\x00"), 8)
}

// Row is what the index records of a checkpoint whose blob has so many bytes.
func (h Head) Row(bytes int) checkpoint.Stored {
	return checkpoint.Stored{Meta: h.Meta, Pins: h.Pins, Bytes: int64(bytes)}
}

// Written is a blob that is on disk and has no row yet.
type Written struct {
	Head  Head
	Saved *checkpoint.Checkpoint
	Bytes int
}

// WriteCheckpoint returns once the blob is on disk.
func (r Records) WriteCheckpoint(cp *checkpoint.Checkpoint, transcript string) (Written, error) {
	written, err := r.PlaceCheckpoint(cp, transcript)
	if err == nil {
		err = r.Blobs.Sync(CheckpointName(cp.Meta))
	}
	return written, err
}

// PlaceCheckpoint is WriteCheckpoint for one that a transcript can give again, should a power cut take it back.
func (r Records) PlaceCheckpoint(cp *checkpoint.Checkpoint, transcript string) (Written, error) {
	if !SafeName(cp.ID) {
		return Written{}, fmt.Errorf("%q is not a checkpoint id", cp.ID)
	}
	head, data, err := EncodeCheckpoint(cp, transcript)
	if err == nil {
		err = r.Blobs.Place(CheckpointName(cp.Meta), data)
	}
	return Written{head, cp, len(data)}, err
}

// MoveCheckpoint writes the new blob, removes the old one and only then changes the row, so that a move
// which was killed finds the checkpoint again and leaves no copy behind.
func (r Records) MoveCheckpoint(meta checkpoint.Meta, to checkpoint.Place) error {
	old := CheckpointName(meta)
	meta.Place = to
	if r.Blobs.Exists(old) {
		head, cp, err := r.ReadCheckpoint(old)
		if err == nil {
			cp.Place = to
			_, err = r.WriteCheckpoint(cp, head.Transcript)
		}
		if err = r.SkipDamaged(err); err != nil {
			return err
		}
	}
	if old != CheckpointName(meta) {
		if err := r.Blobs.Remove(old); err != nil {
			return err
		}
	}
	if err := r.Index.Exec("UPDATE checkpoints SET project=?, tree=? WHERE id=?", meta.Project, meta.Tree, meta.ID); err != nil {
		return err
	}
	return r.Index.ElectLatest(meta.WorkID())
}

// Rewrite reads the blob again under the write lock, since another forgetting may have rewritten it.
func (r Records) Rewrite(meta checkpoint.Meta, set forget.Set) error {
	head, cp, err := r.ReadCheckpoint(CheckpointName(meta))
	if err != nil {
		return r.SkipDamaged(err)
	}
	cp, _ = set.Checkpoint(cp)
	head, data, err := EncodeCheckpoint(cp, head.Transcript)
	if err == nil {
		err = r.Index.Exec("UPDATE checkpoints SET summary=?, title=?, workflow=?, pins=?, bytes=? WHERE id=?",
			head.Summary, head.Work.Title, head.Workflow, head.Pins, len(data), cp.ID)
	}
	if err != nil || r.Index.Changes() == 0 {
		return err
	}
	return r.Blobs.Write(CheckpointName(meta), data)
}

// RemoveCheckpointBlobs removes their snapshots too.
func (r Records) RemoveCheckpointBlobs(metas []checkpoint.Meta) error {
	return forEach(metas, func(m checkpoint.Meta) error {
		return r.Blobs.Remove(append(snapshotNames(m.ID), CheckpointName(m))...)
	})
}
