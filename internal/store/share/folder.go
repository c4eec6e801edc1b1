package share

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// folder is a shared folder. It needs no lock: a file appears whole, and two pushes of one name hold the same.
type folder string

const folderPrefix = "ckpt-"

func (f folder) projects() ([]string, error) {
	entries, err := os.ReadDir(string(f))
	var names []string
	for _, entry := range entries {
		if name, ours := strings.CutPrefix(entry.Name(), folderPrefix); ours && entry.IsDir() {
			names = append(names, name)
		}
	}
	return names, err
}

func (f folder) read(project string, work func(*collection) error) error {
	return withCollection(string(f), folderPrefix+project, true, work)
}

func (f folder) update(project string, work func(*collection) error) error {
	info, err := os.Stat(string(f))
	if err == nil {
		err = makeLike(filepath.Join(string(f), folderPrefix+project), info.Mode())
	}
	if err != nil {
		return fmt.Errorf("write to the folder: %w", err)
	}
	return f.read(project, work)
}

// makeLike makes a folder that is open to those who may use its parent, whatever the umask.
func makeLike(dir string, parent fs.FileMode) error {
	if err := os.Mkdir(dir, parent.Perm()); errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	_ = os.Chmod(dir, parent&(fs.ModePerm|fs.ModeSetgid)) // Some shared file systems have no modes.
	return nil
}
