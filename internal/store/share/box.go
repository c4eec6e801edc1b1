package share

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ckpt/internal/store"
	"ckpt/internal/sys/atomicfile"
	"ckpt/internal/sys/disk"
)

// box is the files of one project at a target. Others can write there, so it follows no links and
// passes over names that are not its own.
type box struct {
	dir  string
	mode fs.FileMode
	// lasting says that the files are the target's own, not a temporary copy.
	lasting bool
	// dryRun keeps the files as they are.
	dryRun bool
	// entries are in order of their names, which for checkpoints is that of time.
	entries []entry
}

func withBox(parent, name string, lasting bool, work func(*box) error) error {
	b := &box{dir: filepath.Join(parent, name), lasting: lasting}
	info, err := os.Lstat(b.dir)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return fmt.Errorf("%s is not a folder; remove it", b.dir)
	}
	b.mode = info.Mode().Perm() & 0o664
	files, err := os.ReadDir(b.dir)
	if err != nil {
		return err
	}
	for _, file := range files {
		parts := strings.Split(file.Name(), ".")
		if len(parts) == 4 && file.Type().IsRegular() && !slices.ContainsFunc(parts, func(part string) bool { return !store.SafeName(part) }) {
			b.entries = append(b.entries, entry{parts[0], parts[1], parts[2], parts[3]})
		}
	}
	return work(b)
}

// checkKeys refuses a target that has anything which the store's key does not open.
func (b *box) checkKeys(keyID string) error {
	switch {
	case !slices.ContainsFunc(b.entries, func(e entry) bool { return e.key != plainKey && e.key != keyID }):
		return nil
	case keyID == "":
		return errors.New("what is shared there is encrypted; set encryption.key_file to a copy of the same key and run `ckpt encrypt`")
	}
	return errors.New("what is shared there is encrypted with another key; both stores need the same encryption.key_file")
}

// get returns a parcel that is what its name says, or an empty one if the file was removed meanwhile.
func (b *box) get(db *store.Store, e entry) (store.Parcel, error) {
	path := filepath.Join(b.dir, e.String())
	if info, err := os.Lstat(path); err == nil && info.Size() > store.MaxRecordBytes {
		return store.Parcel{}, fmt.Errorf("%s is %w: it is larger than one item may be", e, store.ErrDamaged)
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return store.Parcel{}, nil
	}
	if err != nil {
		return store.Parcel{}, err
	}
	parcel, err := db.Unpack(e.String(), data, e.key != plainKey)
	if err == nil && entryOf(parcel) != e.anyKey() {
		err = fmt.Errorf("%s is %w: it holds something else", e, store.ErrDamaged)
	}
	if err != nil {
		return store.Parcel{}, err
	}
	return parcel, nil
}

// put adds a parcel, encrypted if the store is, in place of any plain copy.
func (b *box) put(db *store.Store, parcel store.Parcel) error {
	e := entryOf(parcel)
	if e.key = db.KeyID(); e.key == "" {
		e.key = plainKey
	}
	data, err := db.Pack(e.String(), parcel)
	if err != nil || b.dryRun {
		return err
	}
	write := os.WriteFile
	if b.lasting {
		write = atomicfile.Write
	}
	if err := write(filepath.Join(b.dir, e.String()), data, b.mode); err != nil || e.key == plainKey {
		return err
	}
	e.key = plainKey
	return b.remove(e)
}

func (b *box) remove(e entry) error {
	if b.dryRun {
		return nil
	}
	return disk.Remove(filepath.Join(b.dir, e.String()))
}

// each visits the sound parcels among the wanted entries.
func (b *box) each(db *store.Store, result *Result, wanted func(entry) bool, visit func(store.Parcel) error) error {
	for _, e := range b.entries {
		if !wanted(e) {
			continue
		}
		parcel, err := b.get(db, e)
		if entryOf(parcel) != (entry{}) {
			err = visit(parcel)
		}
		if err = result.passOver(err); err != nil {
			return err
		}
	}
	return nil
}

func (b *box) tombstones(db *store.Store, result *Result) (stones []store.Tombstone, err error) {
	err = b.each(db, result, func(e entry) bool { return e.kind == kindTombstone }, func(p store.Parcel) error {
		stones = append(stones, *p.Tombstone)
		return nil
	})
	return stones, err
}
