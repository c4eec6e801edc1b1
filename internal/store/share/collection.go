package share

import (
	"cmp"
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
	// clone goes with each item that is put.
	clone *store.Clone
	// loaded has the files that are needed after a temporary copy is gone.
	loaded map[entry][]byte
	// entries are in order of their names, which for checkpoints is that of time.
	entries []entry
}

func withCollection(parent, name string, lasting bool, work func(*collection) error) error {
	c := &collection{dir: filepath.Join(parent, name), lasting: lasting}
	info, err := os.Lstat(c.dir)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return fmt.Errorf("%s is not a folder; remove it", c.dir)
	}
	c.mode = info.Mode().Perm() & 0o664
	files, err := os.ReadDir(c.dir)
	if err != nil {
		return err
	}
	for _, file := range files {
		parts := strings.Split(file.Name(), ".")
		if len(parts) == 4 && file.Type().IsRegular() && !slices.ContainsFunc(parts, func(part string) bool { return !store.SafeName(part) }) {
			c.entries = append(c.entries, entry{parts[0], parts[1], parts[2], parts[3]})
		}
	}
	return work(c)
}

// checkKeys refuses a target that has anything which the store's key does not open.
func (c *collection) checkKeys(keyID string) error {
	switch {
	case !slices.ContainsFunc(c.entries, func(e entry) bool { return e.key != plainKey && e.key != keyID }):
		return nil
	case keyID == "":
		return errors.New("what is shared there is encrypted; set encryption.key_file to a copy of the same key and run `ckpt encrypt`")
	}
	return errors.New("what is shared there is encrypted with another key; both stores need the same encryption.key_file")
}

// read returns nothing for a file that was removed meanwhile.
func (c *collection) read(e entry) ([]byte, error) {
	if c.loaded != nil {
		return c.loaded[e], nil
	}
	path := filepath.Join(c.dir, e.String())
	if info, err := os.Lstat(path); err == nil && info.Size() > store.MaxRecordBytes {
		return nil, fmt.Errorf("%s is %w: it is larger than one item may be", e, store.ErrDamaged)
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// load returns the wanted files, still compressed, as a collection in memory.
func (c *collection) load(result *Result, wanted func(entry) bool) (*collection, error) {
	kept := &collection{loaded: map[entry][]byte{}}
	for _, e := range c.entries {
		if !wanted(e) {
			continue
		}
		data, err := c.read(e)
		if err = result.skipUnreadable(err); err != nil {
			return nil, err
		}
		kept.entries, kept.loaded[e] = append(kept.entries, e), data
	}
	return kept, nil
}

// get returns an item that is what its name says, or an empty one if the file was removed meanwhile.
func (c *collection) get(db *store.Store, e entry) (store.SharedItem, error) {
	data, err := c.read(e)
	if data == nil || err != nil {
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
func (c *collection) put(db *store.Store, item store.SharedItem) error {
	e := entryOf(item)
	item.Clone = cmp.Or(item.Clone, c.clone)
	if e.key = db.KeyID(); e.key == "" {
		e.key = plainKey
	}
	data, err := db.Pack(e.String(), item)
	if err != nil || c.dryRun {
		return err
	}
	write := os.WriteFile
	if c.lasting {
		write = atomicfile.Write
	}
	if err := write(filepath.Join(c.dir, e.String()), data, c.mode); err != nil || e.key == plainKey {
		return err
	}
	e.key = plainKey
	return c.remove(e)
}

func (c *collection) remove(e entry) error {
	if c.dryRun {
		return nil
	}
	return disk.Remove(filepath.Join(c.dir, e.String()))
}

// each visits the sound items among the wanted entries.
func (c *collection) each(db *store.Store, result *Result, wanted func(entry) bool, visit func(store.SharedItem) error) error {
	for _, e := range c.entries {
		if !wanted(e) {
			continue
		}
		item, err := c.get(db, e)
		if entryOf(item) != (entry{}) {
			err = visit(item)
		}
		if err = result.skipUnreadable(err); err != nil {
			return err
		}
	}
	return nil
}

func (c *collection) tombstones(db *store.Store, result *Result) (tombstones []store.Tombstone, err error) {
	err = c.each(db, result, func(e entry) bool { return e.kind == kindTombstone }, func(p store.SharedItem) error {
		tombstones = append(tombstones, *p.Tombstone)
		return nil
	})
	return tombstones, err
}
