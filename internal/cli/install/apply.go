package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"ckpt/internal/sys/atomicfile"
)

// Apply makes the edits, each atomically. If one fails, the others are undone.
func (p *Plan) Apply() error {
	for _, f := range p.files {
		p.receipt.note(f, p.removing)
	}
	record, err := p.open(filepath.Join(p.options.Store, receiptName))
	if err == nil {
		record.after, err = p.receipt.encode(record.path)
	}
	if err != nil {
		return err
	}
	defer removeEmpty(p.receipt.Folders)
	for i, f := range p.files {
		if err := f.replace(f.before, f.after); err != nil {
			for _, done := range p.files[:i] {
				err = errors.Join(err, done.replace(done.after, done.before))
			}
			return fmt.Errorf("%w; nothing was changed", err)
		}
	}
	return nil
}

// replace checks the content first, because a running client rewrites its settings at any time.
func (f *file) replace(old, data []byte) error {
	if same(old, data) {
		return nil
	}
	now, err := readOrNil(f.path)
	switch {
	case err != nil:
		return err
	case !same(now, old):
		return fmt.Errorf("%s changed while it was being edited; run the command again", f.path)
	case data == nil:
		return os.Remove(f.path)
	}
	if err = os.MkdirAll(filepath.Dir(f.path), 0o700); err == nil {
		err = atomicfile.Update(f.path, data, 0o600)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", f.path, err)
	}
	return nil
}

// removeEmpty removes those of the folders that hold nothing, innermost first.
func removeEmpty(folders []string) {
	for _, dir := range slices.Backward(slices.Sorted(slices.Values(folders))) {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir)
		}
	}
}
