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

// collection is the files of one project at a target. Others can write there, so it follows no links and
// passes over names that are not its own.
type collection struct {
	dir  string
	mode fs.FileMode
	// lasting says that the files are the target's own, not a temporary copy.
	lasting bool
	// dryRun keeps the files as they are.
	dryRun bool
	// entries are in order of their names, which for checkpoints is that of time.
	entries []entry
}

func withCollection(parent, name string, lasting bool, work func(*collection) error) error {
	b := &collection{dir: filepath.Join(parent, name), lasting: lasting}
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
func (b *collection) checkKeys(keyID string) error {
	switch {
	case !slices.ContainsFunc(b.entries, func(e entry) bool { return e.key != plainKey && e.key != keyID }):
		return nil
	case keyID == "":
		return errors.New("what is shared there is encrypted; set encryption.key_file to a copy of the same key and run `ckpt encrypt`")
	}
	return errors.New("what is shared there is encrypted with another key; both stores need the same encryption.key_file")
}

// get returns an item that is what its name says, or an empty one if the file was removed meanwhile.
func (b *collection) get(db *store.Store, e entry) (store.SharedItem, error) {
	path := filepath.Join(b.dir, e.String())
	if info, err := os.Lstat(path); err == nil && info.Size() > store.MaxRecordBytes {
		return store.SharedItem{}, fmt.Errorf("%s is %w: it is larger than one item may be", e, store.ErrDamaged)
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return store.SharedItem{}, nil
	}
	if err != nil {
		return store.SharedItem{}, err
	}
	item, err := db.Unpack(e.String(), data, e.key != plainKey)
	if err == nil && entryOf(item) != e.anyKey() {
		err = fmt.Errorf("%s is %w: it holds something else", e, store.ErrDamaged)
	}
	if err != nil {
		return store.SharedItem{}, err
	}
	return item, nil
}

// put adds an item, encrypted if the store is, in place of any plain copy.
func (b *collection) put(db *store.Store, item store.SharedItem) error {
	e := entryOf(item)
	if e.key = db.KeyID(); e.key == "" {
		e.key = plainKey
	}
	data, err := db.Pack(e.String(), item)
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

func (b *collection) remove(e entry) error {
	if b.dryRun {
		return nil
	}
	return disk.Remove(filepath.Join(b.dir, e.String()))
}

// each visits the sound items among the wanted entries.
func (b *collection) each(db *store.Store, result *Result, wanted func(entry) bool, visit func(store.SharedItem) error) error {
	for _, e := range b.entries {
		if !wanted(e) {
			continue
		}
		item, err := b.get(db, e)
		if entryOf(item) != (entry{}) {
			err = visit(item)
		}
		if err = result.skipUnreadable(err); err != nil {
			return err
		}
	}
	return nil
}

func (b *collection) tombstones(db *store.Store, result *Result) (stones []store.Tombstone, err error) {
	err = b.each(db, result, func(e entry) bool { return e.kind == kindTombstone }, func(p store.SharedItem) error {
		stones = append(stones, *p.Tombstone)
		return nil
	})
	return stones, err
}
