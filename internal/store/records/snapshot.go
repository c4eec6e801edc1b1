package records

import (
	"encoding/json"
	"os"
	"time"

	"ckpt/internal/store/layout"
)

// Snapshot ties code to a checkpoint. It is a blob of its own, because a checkpoint cannot be
// changed and its code may come later.
type Snapshot struct {
	// Roots are the objects that are kept for it, with all below them.
	Roots []string `json:"roots,omitempty"`
	// Borrows says that some of its files are still to be copied from the repository.
	Borrows bool `json:"borrows,omitempty"`
	// Manifest is the engine's description.
	Manifest json.RawMessage `json:"manifest,omitempty"`
}

// snapshotGrace is how long a snapshot is kept without its checkpoint.
const snapshotGrace = time.Hour

// NameIn names the blob that a checkpoint has in a folder.
func NameIn(folder, id string) string { return folder + "/" + id + ".gz" }

// snapshotNames returns the blobs that can belong to a checkpoint's snapshot.
func snapshotNames(id string) []string {
	return []string{NameIn(layout.Snapshots, id), NameIn(layout.Borrowing, id), NameIn(layout.Links, id)}
}

// Snapshot returns a checkpoint's snapshot, which is empty if it has none.
func (r Records) Snapshot(id string) (snapshot Snapshot, err error) {
	if SafeName(id) && r.Blobs.Exists(NameIn(layout.Snapshots, id)) {
		err = r.Blobs.ReadRecord(NameIn(layout.Snapshots, id), &snapshot)
	}
	return snapshot, err
}

// PutSnapshot writes a checkpoint's snapshot.
func (r Records) PutSnapshot(id string, snapshot Snapshot) (err error) {
	// The mark lets those that borrow be found without reading the rest.
	mark := NameIn(layout.Borrowing, id)
	if snapshot.Borrows {
		err = r.Blobs.WriteRecord(mark, struct{}{})
	}
	if err == nil {
		err = r.Blobs.WriteRecord(NameIn(layout.Snapshots, id), snapshot)
	}
	if err == nil && !snapshot.Borrows {
		err = r.Blobs.Remove(mark)
	}
	return err
}

// IDsIn returns the ids of the checkpoints that have a blob in a folder.
func (r Records) IDsIn(folder string) ([]string, error) {
	names, err := r.Blobs.List(folder)
	for i, name := range names {
		names[i] = IDOf(name)
	}
	return names, err
}

// DropLooseSnapshots removes those whose checkpoint is gone.
func (r Records) DropLooseSnapshots(now time.Time) error {
	ids, err := r.IDsIn(layout.Snapshots)
	if err != nil {
		return err
	}
	return forEach(ids, func(id string) error {
		if known, err := r.Index.HasCheckpoint(id); known || err != nil {
			return err
		}
		// Another process may have removed it since it was listed.
		if info, err := os.Stat(r.Blobs.Path(NameIn(layout.Snapshots, id))); err != nil || now.Sub(info.ModTime()) < snapshotGrace {
			return nil
		}
		return r.Blobs.Remove(snapshotNames(id)...)
	})
}
