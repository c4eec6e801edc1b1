package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// UpdateInside is Update for a file of a project that may be a stranger's: it follows no link out of
// the tree.
func UpdateInside(tree, name string, data []byte, newMode fs.FileMode) error {
	root, err := os.OpenRoot(tree)
	if err != nil {
		return err
	}
	defer root.Close()
	if _, err := root.Stat(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return Update(filepath.Join(tree, name), data, newMode)
}
